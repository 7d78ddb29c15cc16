// printf.txt holds what these print.
// options: -w

// launch: formats changes=none int:-42 long:-5000000000 float:0.1
kernel void formats(int i, long l, float f)
{
    printf("plain, 100%% and a back\\slash\n");
    printf("");
    printf("%d %5i|%-5d|%+d %u %#x %o %c\n", i, i, i, -i, i, -i, -i, 'a' - i / 21);
    printf("%hhd %hhu %hd %hu %ld %lx\n", (char)i, (uchar)i, (short)i, (ushort)i, l, l);
    printf("%f %.2e %g %8.3f %f\n", f, f, f * 5, -f, 2.5f);
    printf("%v2d %v3hd %v4hhx %v2ld %.1v4hlf\n", (int2)(i, 1), (short3)(i, 2, 3),
           (uchar4)(i, 1, 2, 3), (long2)(l, 7), (float4)(f, 1, 2, -3));
    printf("%d\n", 1, i);
}

// launch: strings changes=none int:1
// launch: strings changes=none int:2
kernel void strings(int n)
{
    constant char *names[] = {"zero", "one", "two"}, *last = "none";
    printf("%s|%5s|%s|%s\n", "abc", "abc" + 1, "", "a\\b");
    printf("%s %s %s\n", n & 1 ? "odd" : "even", names[n], "abc" + n);
    printf(n & 1 ? "first %d\n" : "second %d\n", n);
    for (int i = 0; i < n; i++) {
        printf("%s\n", last);
        last = i & 1 ? last : "some";
    }
}

// The runtime would take a value too many for the next format's address, and lose what follows.
// launch: chosen_formats changes=none int:0
// launch: chosen_formats changes=none int:1
kernel void chosen_formats(int n)
{
    printf(n ? "%d and %s\n" : "nothing\n", n, "text");
    printf("%d\\ %d\n" + 4 * n, 7, 8);
    printf("100%\n");
    printf("end\n");
}

// launch: lanes global=40 local=40 int[1]:9 ==0
kernel void lanes(global int *result)
{
    if (get_global_id(0) % 16 == 3)
        printf("one of three\n");
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_global_id(0) == 37)
        *result = printf("item %d\n", (int)get_global_id(0));
}
