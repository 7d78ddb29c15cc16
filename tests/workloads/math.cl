// Transcendental functions at OpenCL's full accuracy.

static float normal_cdf(float d)
{
    float k = 1 / (1 + 0.2316419f * fabs(d));
    float series =
        k * (0.31938153f +
             k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

// launch: black_scholes global=512 local=64 float[512]:random(5,30) float[512]:random(1,100) \
//     float[512]:random(0.25,10) float2[512] float:0.02 float:0.3 abs=1e-4
kernel void black_scholes(global const float *prices, global const float *strikes,
                          global const float *years, global float2 *out, float rate, float sigma)
{
    size_t i = get_global_id(0);
    float price = prices[i], t = years[i], spread = sigma * sqrt(t);
    float d = (log(price / strikes[i]) + (rate + 0.5f * sigma * sigma) * t) / spread;
    float discounted = strikes[i] * exp(-rate * t);
    float call = price * normal_cdf(d) - discounted * normal_cdf(d - spread);
    out[i] = (float2)(call, call - price + discounted);
}

// launch: nbody global=128 local=64 float4[128]:random(0.1,1) float4[128] int:128 abs=1e-2
kernel void nbody(global const float4 *bodies, global float4 *forces, int n)
{
    float3 own = bodies[get_global_id(0)].xyz, sum = 0;
    for (int j = 0; j < n; j++) {
        float3 d = bodies[j].xyz - own;
        float inverse = rsqrt(dot(d, d) + 0.01f);
        sum += d * (bodies[j].w * inverse * inverse * inverse);
    }
    forces[get_global_id(0)] = (float4)(sum, 0);
}

// launch: fourier global=64 local=64 float2[64]:random float2[64] int:64 abs=1e-3
kernel void fourier(global const float2 *in, global float2 *out, int n)
{
    float step = -2 * M_PI_F * get_global_id(0) / n;
    float2 sum = 0;
    for (int j = 0; j < n; j++) {
        float c, s = sincos(step * j, &c);
        sum += (float2)(in[j].x * c - in[j].y * s, in[j].x * s + in[j].y * c);
    }
    out[get_global_id(0)] = sum;
}

// launch: activations global=512 local=64 float[512]:random(-4,4) float4[512] abs=1e-5
kernel void activations(global const float *in, global float4 *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] =
        (float4)(tanh(x), 1 / (1 + exp(-x)), log1p(exp(x)), 0.5f * x * (1 + erf(x * M_SQRT1_2_F)));
}

// launch: great_circle global=512 local=64 float2[512]:random(-0.7,0.7) float[512] \
//     float2:0.9,0.2 abs=1e-5
kernel void great_circle(global const float2 *places, global float *angles, float2 home)
{
    float2 place = places[get_global_id(0)], s = sin(0.5f * (place - home));
    float h = s.x * s.x + cos(place.x) * cos(home.x) * s.y * s.y;
    angles[get_global_id(0)] = 2 * atan2(sqrt(h), sqrt(1 - h));
}
