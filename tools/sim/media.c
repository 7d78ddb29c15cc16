/* The shapes of media blocks are those of vISA's MEDIA_LD and MEDIA_ST. */
#include "tools/sim/media.h"

#include "tools/sim/image.h"

/* A rectangle of bytes, whose rows are `pitch` apart in the registers. */
typedef struct {
    int32_t x, y;
    unsigned width, height, pitch;
} Rectangle;

static Rectangle rectangle_of(const Message *message, bool writes)
{
    enum { WIDEST = 64, MOST_BYTES = 256 };
    const Pair *pair = message->thread->pair;
    if (descriptor_field(message, 13, 8))
        unknown_message(message);
    if (!has_header(message))
        message_fault(message, "a block message needs a header");
    uint32_t shape = header_dword(message, 2);
    Rectangle block = {(int32_t)header_dword(message, 0), (int32_t)header_dword(message, 1),
                       field(shape, 15, 0) + 1, field(shape, 31, 16) + 1, 4};
    while (block.pitch < block.width)
        block.pitch *= 2;
    if (block.width > WIDEST || block.pitch * block.height > MOST_BYTES)
        message_fault(message, "a media block has at most %u bytes, in rows of up to %u",
                      MOST_BYTES, WIDEST);
    if (writes && block.x % 4)
        fault(pair, "misaligned address: a media block is written at a multiple of 4 bytes");
    unsigned registers = registers_for(block.pitch * block.height);
    expect_lengths(message, 1 + (writes ? registers : 0), writes ? 0 : registers);
    return block;
}

static int32_t nearest(int64_t coordinate, uint32_t size)
{
    return (int32_t)MIN(MAX(coordinate, 0), (int64_t)size - 1);
}

void media_transfer(Message *message, bool writes)
{
    Rectangle block = rectangle_of(message, writes);
    Image image = image_of(message);
    if (image.dimensions != 2)
        message_fault(message, "a media block needs a two-dimensional image");
    /* For this message alone, the surface's width counts dwords. */
    unsigned size = texel_bytes(image.format);
    image.sizes[0] = image.sizes[0] * 4 / size;
    Space memory = memory_of(&image);
    fill_with_garbage(message->thread->pair->launch, message->response,
                      message->response_registers * REGISTER_BYTES);
    for (unsigned row = 0; row < block.height; row++)
        for (unsigned column = 0; column < block.width; column++) {
            int64_t x = (int64_t)block.x + column, y = (int64_t)block.y + row;
            unsigned within = x & (size - 1), at = row * block.pitch + column;
            int64_t texel = (x - within) / size;
            int32_t position[AXES] = {nearest(texel, image.sizes[0]), nearest(y, image.sizes[1])};
            uint64_t offset;
            if (!locate_texel(&image, position, &offset))
                continue;
            if (!writes)
                space_read(&memory, offset + within, 1, message->response + at, 1);
            else if (position[0] == texel && position[1] == y)
                space_write(&memory, offset + within, 1, message->payload + REGISTER_BYTES + at, 1);
        }
}
