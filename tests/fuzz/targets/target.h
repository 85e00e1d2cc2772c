/* What libFuzzer and main.c expect of a target, and offer it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
/* libFuzzer's own mutations, which know no format. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* Calls add_seed with each input that the search starts from. */
void make_seeds(void);
void add_seed(const void *bytes, size_t size);

/* Counts an input under a name, for the summary at the end: how deep did the inputs get? */
void count_outcome(const char *name);
