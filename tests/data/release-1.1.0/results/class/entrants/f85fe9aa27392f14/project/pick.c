#ifndef PICK
#define PICK 1 /* the Makefile gives 4, but 1.1.0 does not follow it */
#endif

int pick(void) { return PICK; }
