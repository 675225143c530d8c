// The C library, declared by hand so that this builds for any target.
typedef __SIZE_TYPE__ size_t;
typedef __builtin_va_list va_list;
int printf(const char *, ...), snprintf(char *, size_t, const char *, ...), sprintf(char *, const char *, ...);
int vprintf(const char *, va_list), sscanf(const char *, const char *, ...), puts(const char *), putchar(int);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *), exit(int);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *)), srand(unsigned);
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void *memmove(void *, const void *, size_t), *memchr(const void *, int, size_t);
char *strcpy(char *, const char *), *strcat(char *, const char *), *strncpy(char *, const char *, size_t);
char *strtok(char *, const char *), *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strdup(const char *);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t), atoi(const char *);
int memcmp(const void *, const void *, size_t), rand(void), toupper(int), isalpha(int), isdigit(int);
size_t strlen(const char *), strspn(const char *, const char *);
long strtol(const char *, char **, int), lround(double);
double strtod(const char *, char **), sin(double), cos(double), exp(double), log(double), pow(double, double);
double sqrt(double), fmod(double, double), floor(double), frexp(double, int *), modf(double, double *);
double atan2(double, double), hypot(double, double), ldexp(double, int);
float sqrtf(float), expf(float);

static void say(const char *format, ...) {
  va_list list;
  __builtin_va_start(list, format);
  vprintf(format, list);
  __builtin_va_end(list);
}

static void formats(void) {
  static const char *const integers[] = {"%d", "%+d", "% d", "%5d", "%-5d|", "%05d", "%.3d", "%8.3d", "%.0d", "%u",
                                         "%o", "%#o", "%x", "%#X", "%#08x", "%hhd", "%hu", "%-+6i|", "%#.0o"};
  static const int values[] = {0, 7, -42, 300, 2147483647, -2147483647 - 1};
  for (size_t f = 0; f < sizeof integers / sizeof *integers; f++, puts(""))
    for (int v = 0; v < 6; v++, putchar(' ')) printf(integers[f], values[v]);
  static const char *const floats[] = {"%f", "%.0f", "%#.0f", "%10.3f", "%-10.1f|", "%+010.2f", "%e", "%.0e", "%#.2E",
                                       "%g", "%.1g", "%.12g", "%#g", "%G", "%a", "%.2a", "%A", "%.20f", "%.0g"};
  static const double reals[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.1, -123.456, 99999.95, 1e-4, 1e-5, 1e15, 1e100,
                                 5e-324, 100, 0.000123456789, __builtin_inf(), __builtin_nan("")};
  for (size_t f = 0; f < sizeof floats / sizeof *floats; f++, puts(""))
    for (size_t v = 0; v < sizeof reals / sizeof *reals; v++, putchar(' ')) printf(floats[f], reals[v]);
  int count;
  printf("%s|%8s|%-8s|%.2s|%*d|%-*.*f|%c%3c|%%|%p%n\n", "a", "bc", "de", "fgh", -4, 1, 9, 2, 1.0, 'x', 'y', (void *)0, &count);
  printf("%d %ld %llu %zu %lx %Lf %.3Le\n", count, -1L, -1ULL, sizeof(int), -2L, 1.0L / 3, 12345.678L);
  char small[6];
  printf("%d %s\n", snprintf(small, sizeof small, "%d", 12345678), small);
  say("%d %s %.2f %lld %Lg %c\n", 1, "two", 3.0, 4LL, 5.5L, '6');
}

static void scanning(void) {
  int a = 0, b = 0, used = 0;
  float f = 0;
  double d = 0;
  char word[16] = "", set[16] = "", c = 0, *end;
  int read = sscanf(" -12,0x1f 2.5 1e-3 hello abc9", "%d,%i %f %lf %3s%*s %[a-z]%c%n", &a, &b, &f, &d, word, set, &c, &used);
  printf("%d: %d %d %g %g %s %s %c %d\n", read, a, b, f, d, word, set, c, used);
  printf("%d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a));
  printf("%ld", strtol("  -0777z", &end, 0));
  printf(" %s %ld %d", end, strtol("99999999999999999999", 0, 10), atoi("42abc"));
  printf(" %g", strtod("0x1.8p1e", &end));
  printf(" %s %g\n", end, strtod(".5e+", 0));
}

static void strings(void) {
  char text[64], padded[8];
  strcat(strcpy(text, "one, two"), ",,three");
  char *copy = strdup(text);
  for (char *word = strtok(text, ", "); word; word = strtok(0, ", ")) printf("[%s:%zu]", word, strlen(word));
  printf(" %s %s %s %zu\n", strchr(copy, 't'), strrchr(copy, 't'), strstr(copy, "wo"), strspn(copy, "eno"));
  memmove(copy + 1, copy, 5);
  strncpy(padded, "ab", sizeof padded);
  printf("%s %d %d %d %d %d\n", copy, padded[7], strcmp(copy, "oo") > 0, strncmp(copy, "oox", 2), memcmp(copy, "p", 1) < 0,
         memchr(copy, 'z', 9) == 0);
  for (char *p = copy; *p; p++) putchar(isalpha(*p) ? toupper(*p) : isdigit(*p) ? '#' : '_');
  puts("");
  free(copy);
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int by_text(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static void sorting(void) {
  int *numbers = calloc(1, sizeof(int));
  printf("%d\n", rand());
  srand(7);
  for (int count = 0; count < 24; count++) {
    numbers = realloc(numbers, (count + 1) * sizeof(int));
    qsort(numbers, count, sizeof(int), ascending);
    numbers[count] = rand() % 1000;
  }
  for (int i = 0; i < 23; i++) printf("%d ", numbers[i]);
  int missing = -1;
  printf("%d %d\n", (int)((int *)bsearch(&numbers[17], numbers, 23, sizeof(int), ascending) - numbers),
         bsearch(&missing, numbers, 23, sizeof(int), ascending) == 0);
  free(numbers);
  const char *words[] = {"pear", "fig", "apple", "quince", "date"};
  qsort(words, 5, sizeof *words, by_text);
  for (int i = 0; i < 5; i++) puts(words[i]);
}

static void math(void) {
  double (*const functions[])(double) = {sin, cos, exp, log, sqrt, floor};
  for (volatile double x = 0.25; x < 9; x *= 3) {
    for (int i = 0; i < 6; i++) printf("%.10f ", functions[i](x));
    int exponent;
    double whole, fraction = modf(x, &whole), significand = frexp(x, &exponent);
    printf("%.9g %g %g %g %g %d %ld %.9f %.9f %g %.5f %.5f\n", pow(x, 2.5), fmod(x, 0.4), fraction, whole, significand, exponent,
           lround(x), atan2(x, 2), hypot(x, 1), ldexp(x, 3), sqrtf(x), expf(x) / 100);
  }
}

int main(void) {
  formats(), scanning(), strings(), sorting(), math();
  exit(3);
}
