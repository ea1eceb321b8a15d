// with: --checks invalid-access
// expect: safe
void zero_spoils_no_memory(unsigned char n) { int cells[n]; }

// expect: unsafe invalid-access
void a_negative_length_does(signed char n) { int cells[n]; } // here
