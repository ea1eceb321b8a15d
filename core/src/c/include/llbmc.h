#pragma once
#include <unspool/inputs.h>

__UNSPOOL_INPUTS(__llbmc_nondef_)
void __llbmc_assume(_Bool), __llbmc_assert(_Bool);
