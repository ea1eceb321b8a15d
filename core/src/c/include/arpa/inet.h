#pragma once
#include <stdint.h>

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define htons(x) ((uint16_t)(x))
#define htonl(x) ((uint32_t)(x))
#else
#define htons(x) (__builtin_bswap16)((uint16_t)(x))
#define htonl(x) (__builtin_bswap32)((uint32_t)(x))
#endif
#define ntohs htons
#define ntohl htonl
