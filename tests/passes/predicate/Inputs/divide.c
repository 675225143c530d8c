// clang 22 made divide.ll, with -S -emit-llvm -fno-ident -O0 -Xclang -disable-O0-optnone.

int printf(const char *, ...);

void divide(int *restrict a, int *restrict b, int n) {
  for (int i = 0; i < n; i++)
    if (b[i]) a[i] /= b[i];
}

int main(void) {
  int a[7] = {10, 20, 30, 40, 50, 60, 70}, b[6] = {2, 0, -3, 0, 0, 7};
  divide(a, b, 6);
  printf("%d %d %d %d %d %d %d\n", a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}
