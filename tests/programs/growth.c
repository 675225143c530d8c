// Each loop takes time in proportion to N, if the C library reads and copies no more than it must.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifndef N
#define N 200
#endif

int main(void) {
  char *text = NULL, **words = NULL;
  long sum = 0;
  for (int i = 0; i < N; i++) {
    text = realloc(text, 8 * (i + 1) + 1);
    sprintf(text + 8 * i, "%7d,", 1000000 + i % 9000);
  }
  for (int i = 0; i < N; i++) {
    words = realloc(words, (i + 1) * sizeof *words);
    words[i] = text + 8 * i;
  }
  for (int i = 0; i < N; i++) {
    char *word = words[i], *end;
    sum += strtol(word, &end, 10) + atoi(word) + (long)strtod(word, NULL) + (end - word);
    sum += strchr(word, ',') - word + (strstr(word, ",") - word) + (strpbrk(word, ";,") - word);
    sum += strspn(word, "0123456789") + strcspn(word, ",");
    sum += (strcmp(word, "1000100") > 0) + (strcasecmp(word, "1000100") > 0) + (strncmp(word, "11", 8 * N) < 0);
    sum += memcmp(word, "2", 1) < 0;
  }
  // The C library of Linux measures the whole string in each call of sscanf.
  for (int i = 0, number; i < N; i += N / 200)
    sum += sscanf(words[i], "%d,", &number) + number;
  for (char *word = strtok(text, ","); word; word = strtok(NULL, ","))
    sum += strlen(word);
  printf("%ld\n", sum);
}
