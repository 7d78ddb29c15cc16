# What emit counts, and what it tells the runtime.

bats_require_minimum_version 1.5.0
load helpers
load stages
load rewrites

@test "const-pool: a constant of mad is loaded once, before the loop" {
    cat >k.cl <<'END'
// launch: pooled global=2 float[]:1,-1 ==47.5,-6.5 int:3
kernel void pooled(global float *x, int n)
{
    float y = x[get_global_id(0)];
    for (int i = 0; i < n; i++)
        y = fma(y, 3.0f, i < 2 ? 1.5f : 2.5f);
    x[get_global_id(0)] = y;
}
// launch: immediate global=2 float[]:1,-1 ==3,-3
kernel void immediate(global float *x) { x[get_global_id(0)] *= 3; }
END
    genpipe cc k.cl -o k.zebin
    counted const-pool pooled
    left_alone const-pool immediate
    on_gpu "$BUILD/tests/launch" --script k.cl k.zebin
    # The loop runs from the label that the last goto back names.
    genpipe cc -S k.cl -o - | sed '/kernel immediate/,$d' >k.s
    loop=$(awk '/goto.b/ { print $(NF - ($NF ~ /[{]/)) }' k.s)
    [ "$(grep -n -m 1 "$((0x40400000)):d" k.s | cut -d: -f1)" -lt "$(grep -n "^$loop:" k.s | cut -d: -f1)" ]
}
