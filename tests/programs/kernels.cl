// Address spaces, images, samplers, vectors and barriers.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void blur(read_only image2d_t image, global float4 *restrict out,
                                                                 volatile global int *bright) {
  local float4 row[64];
  int x = get_local_id(0);
  row[x] = read_imagef(image, nearest, (int2)(x, get_group_id(0)));
  barrier(CLK_LOCAL_MEM_FENCE);
  float4 sum = 0;
#pragma unroll
  for (int tap = 0; tap < 3; ++tap) sum += weights[tap] * row[clamp(x + tap - 1, 0, 63)].zyxw;
  if (sum.x / sum.w > 0.9f) atomic_inc(bright);
  out[get_global_id(0)] = sum;
}
