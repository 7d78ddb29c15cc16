static inline float to_pixel(float value)
{
    return clamp(value, 0.0F, 1.0F);
}
