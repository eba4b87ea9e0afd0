/* Machine code for jumps that preserve every argument register and the return address. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Both sizes are upper bounds on what the functions below write. */
#define FAR_JUMP_BYTES 16

#if defined(__x86_64__)
#define NEAR_JUMP_BYTES 5
#define NEAR_JUMP_RANGE_BYTES (1UL << 31)
#define FUNCTION_ALIGNMENT_BYTES 16

static inline void jump_write_far(char *code, uint64_t target)
{
    /* jmp *2(%rip); ud2 */
    static const uint8_t instructions[] = {0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b};
    memcpy(code, instructions, sizeof instructions);
    memcpy(code + sizeof instructions, &target, sizeof target);
}

static inline void jump_write_near(char *code, const char *target)
{
    const int32_t displacement = (int32_t)(target - (code + NEAR_JUMP_BYTES));
    *(uint8_t *)code = 0xe9;
    memcpy(code + 1, &displacement, sizeof displacement);
}

#elif defined(__aarch64__)
#define NEAR_JUMP_BYTES 4
#define NEAR_JUMP_RANGE_BYTES (1UL << 27)
#define FUNCTION_ALIGNMENT_BYTES 64

static inline void jump_write_far(char *code, uint64_t target)
{
    /* ldr x16, .+8; br x16 */
    static const uint32_t instructions[] = {0x58000050, 0xd61f0200};
    memcpy(code, instructions, sizeof instructions);
    memcpy(code + sizeof instructions, &target, sizeof target);
}

static inline void jump_write_near(char *code, const char *target)
{
    const uint32_t instruction = 0x14000000 | ((uint32_t)((target - code) / 4) & 0x03ffffff);
    memcpy(code, &instruction, sizeof instruction);
}

#else
#error "CUDA 12 and 13 support only x86-64 and aarch64"
#endif
