/* Gives a C port the listing's random numbers, and skips its sleeps. --ports links it in. */
#include <stdio.h>
#include <stdlib.h>

int rand(void) {
    static FILE *numbers;
    double number = 0;
    if (!numbers) numbers = fopen(getenv("RETROBASIC_RND"), "r");
    if (fscanf(numbers, "%lf", &number) != 1) rewind(numbers);
    return (int)(number * (RAND_MAX + 1.0));
}

unsigned sleep(unsigned seconds) { return 0; }
int usleep(unsigned microseconds) { return 0; }

/* What a port printed before it crashed shows where it crashed. */
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
