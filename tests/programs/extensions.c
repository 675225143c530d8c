// The corners of C: computed goto, assembly, variadics, wide numbers, aliases, and loops for the vectorizer.
typedef __builtin_va_list va_list;
struct __attribute__((packed)) Header { char tag; _BitInt(77) size; long double scale; } header = {'h', -5, 0.1L};
const char *const names[] = {"a\n\"b\"", "é", (const char *)&header + 1};

__attribute__((section("code,hot"), weak)) long sum(int count, ...) {
  va_list args;
  __builtin_va_start(args, count);
  long total = 0, kept[count];
  for (int i = 0; i < count; ++i) total += kept[i] = __builtin_va_arg(args, long);
  __builtin_va_end(args);
  return total * kept[total % count];
}

int run(const unsigned char *code, _Complex float z) {
  static void *const steps[] = {&&square, &&stop};
square:
  z *= z;
  __asm__ goto("" : : "r"(code) : "memory" : stop);
  goto *steps[*code++];
stop:
  return __real__ z;
}

float dot(const float *restrict a, const short *restrict index, float *restrict out, int count) {
  float total = 0;
  for (int i = 0; i < count; ++i)
    if (index[i] > 0) total += out[i] = a[index[i]] / a[count - i];
  return total;
}
