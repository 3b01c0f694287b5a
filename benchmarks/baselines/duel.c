/* The reference duel under usual play, written for this one match-up. Prints the seconds taken and A's share of wins. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct { int health, fortitude, reflex; } Fighter;

static uint64_t stream = 20;

/* wyrand, which the engine uses too. */
static inline int die(void) {
    stream += 0xa0761d6478bd642fULL;
    __uint128_t wide = (__uint128_t)stream * (stream ^ 0xe7037ed1a0b428dbULL);
    uint64_t word = (uint64_t)(wide >> 64) ^ (uint64_t)wide;
    return (int)(((__uint128_t)word * 6) >> 64) + 1;
}

/* One turn. Says whether the foe has fallen. */
static inline int fells(Fighter *me, Fighter *foe, int health_dc, int dodge_dc) {
    int regained = me->fortitude < 1 ? 3 : 4 - me->fortitude;
    me->fortitude += regained;
    me->reflex += 3 - regained;
    if (me->reflex > 4) me->reflex = 4;
    for (int swing = 0; swing < 2 && me->fortitude; swing++) {
        me->fortitude -= 1;
        int face = die();
        if (face <= 3) continue;
        if (foe->reflex) {
            foe->reflex -= 1;
            if (die() >= dodge_dc) continue;
        }
        foe->health -= (die() < health_dc) + (die() < health_dc);
        if (face == 6) foe->health -= die() < health_dc;
        if (foe->health < 1) return 1;
    }
    return 0;
}

int main(int count, char **words) {
    long fights = count > 1 ? atol(words[1]) : 1000000, wins = 0;
    clock_t began = clock();
    for (long fight = 0; fight < fights; fight++) {
        Fighter a = {10, 4, 4}, b = {10, 4, 4};
        for (;;) {
            if (fells(&a, &b, 4, 6)) { wins++; break; }
            if (fells(&b, &a, 6, 5)) break;
        }
    }
    printf("%f %f\n", (double)(clock() - began) / CLOCKS_PER_SEC, (double)wins / fights);
    return 0;
}
