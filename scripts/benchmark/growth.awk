# awk -v kind=KIND -v size=N -f growth.awk: an OpenCL kernel of N steps, each with its own constants.

function straight(i,    to) {
    to = "v" i % 8
    if (i % 16 == 15)
        print to " ^= data[id + " 64 * i "];"
    else
        print to " = (" to " ^ v" (i + 3) % 8 " >> " 1 + i % 13 ") + v" (i + 5) % 8 " * " 2 * i + 3 ";"
}

function branchy(i,    to) {
    to = "v" i % 8
    print "if (v" (i + 1) % 8 " & " 2 ^ (i % 11) ") " to " += data[" to " % " 100 + i "];"
    print "else data[id + " 64 * i "] = " to " ^= v" (i + 3) % 8 " + " i ";"
}

function looping(i,    to) {
    to = "v" i % 8
    print "for (uint k = 0; k < (v" (i + 1) % 8 " & 7) + n; k++)"
    print "    " to " = " to " * " 2 * i + 3 " + data[id + k * " i + 1 "];"
}

# The stores may overwrite any of the values, so all must be loaded first.
function spilling(i) {
    print "uint w" i " = data[id + " 64 * i "];"
}

BEGIN {
    print "kernel void grown(global uint *data, uint n) {"
    print "uint id = get_global_id(0);"
    for (i = 0; i < 8; i++)
        print "uint v" i " = data[8 * id + " i "];"
    for (i = 0; i < size; i++)
        if (kind == "straight")
            straight(i)
        else if (kind == "branchy")
            branchy(i)
        else if (kind == "looping")
            looping(i)
        else
            spilling(i)
    for (i = 0; kind == "spilling" && i < size; i++)
        print "data[id + n * " i "] = v" i % 8 " += w" i " * w" (7 * i + 3) % size ";"
    print "data[id] = v0 ^ v1 ^ v2 ^ v3 ^ v4 ^ v5 ^ v6 ^ v7; }"
}
