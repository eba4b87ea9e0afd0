/* The instructions of a function, with every name resolved. Loading checks each body and keeps only
   its position, so a body is parsed again when it is first needed. */
#pragma once

#include "arena.h"
#include "ptx.h"

enum {
    PTX_MAX_SOURCE_BYTES = 1 << 30,
    PTX_MAX_NESTING_DEPTH = 256,     /* of scopes, initializers and expressions */
    PTX_MAX_REGISTERS = 1 << 22,     /* that one function declares */
    PTX_MAX_FRAME_BYTES = 1 << 24,   /* .local and .param variables of one function */
    PTX_MAX_PARAMETER_BYTES = 32764, /* of a kernel */
    PTX_MAX_ALIGNMENT_BYTES = 1 << 20,
    PTX_MAX_VARIABLE_BITS = 40, /* a variable has at most 2^40 bytes */
};

enum ptx_type_class {
    PTX_CLASS_PREDICATE,
    PTX_CLASS_BITS,
    PTX_CLASS_UNSIGNED,
    PTX_CLASS_SIGNED,
    PTX_CLASS_FLOAT,
    PTX_CLASS_OPAQUE,
};

struct ptx_type_info {
    const char *suffix;
    uint32_t size;
    enum ptx_type_class type_class;
};

extern const struct ptx_type_info ptx_types[PTX_TYPE_COUNT];

/* suffix has no dot. They return PTX_NO_TYPE and PTX_GENERIC if it names none. */
enum ptx_type ptx_find_type(struct span suffix);
enum ptx_space ptx_find_space(struct span suffix);

enum ptx_special_register {
#define SPECIAL_REGISTER(enumerator, name) PTX_##enumerator,
#include "special_registers.def"
#undef SPECIAL_REGISTER
};

enum ptx_operand_kind {
    PTX_OPERAND_NONE,
    PTX_OPERAND_SINK,             /* "_" */
    PTX_OPERAND_INTEGER,          /* value */
    PTX_OPERAND_FLOAT,            /* value has the bits of an f32 */
    PTX_OPERAND_DOUBLE,           /* value has the bits of an f64 */
    PTX_OPERAND_REGISTER,         /* index, type */
    PTX_OPERAND_SPECIAL_REGISTER, /* index is an enum ptx_special_register */
    PTX_OPERAND_VARIABLE,         /* index in ptx_program.variables */
    PTX_OPERAND_FUNCTION,         /* index in ptx_program.functions */
    PTX_OPERAND_FRAME,            /* a .local or .param variable: index is its size */
    PTX_OPERAND_KERNEL_PARAMETER, /* index is its size */
    PTX_OPERAND_LABEL,            /* index of the instruction that follows it */
};

/* The items of "{a,b}", "(a,b)", "[a,{b,c}]" and "a|b" are consecutive operands. */
struct ptx_operand {
    uint8_t kind; /* enum ptx_operand_kind */
    uint8_t type; /* enum ptx_type */
    bool is_negated : 1, is_address : 1, is_in_braces : 1, is_in_parentheses : 1;
    char selector[6];  /* b0 in a.b0 */
    uint32_t position; /* counts the commas before it that no bracket encloses */
    uint32_t index;
    /* An offset, unless this is a constant. It includes that of a variable in the frame or among
       the kernel's parameters. */
    uint64_t value;
};

struct ptx_location {
    uint32_t ptx_line;
    uint32_t file_number, line;   /* from the last .loc; line is 0 if there is none */
    uint32_t inlined_call_number; /* 1 + an index in ptx_body.inlined_calls, or 0 */
};

/* A .loc with inlined_at. If the caller is inlined too, its entry is an earlier one. */
struct ptx_inlined_call {
    uint32_t file_number, line, caller_file_number, caller_line;
};

struct ptx_instruction {
    struct span name; /* with all modifiers */
    struct ptx_operand guard;
    uint32_t first_operand, operand_count;
    struct ptx_location location;
};

/* A .reg parameter or result of a function, which is passed through the frame as .param ones are.
 */
struct ptx_register_parameter {
    struct ptx_operand operand;
    uint32_t frame_offset;
    bool is_result;
};

struct ptx_body {
    ARRAY(struct ptx_instruction) instructions;
    ARRAY(struct ptx_operand) operands;
    ARRAY(struct ptx_register_parameter) register_parameters;
    ARRAY(struct ptx_inlined_call) inlined_calls;
    uint32_t register_count;
};

struct ptx_reference {
    uint32_t index;
    bool is_function;
    bool is_call; /* and so does not take the function's address */
};

/* A function's frame starts with its results and parameters; a kernel's holds neither. */
struct ptx_definition {
    uint32_t source_index, line, first_variable;
    const char *text;
    const struct ptx_parameter *results;
    uint32_t result_count;
    uint32_t frame_bytes, frame_alignment, local_bytes;
    bool has_indirect_call;
    const struct ptx_reference *references; /* may repeat */
    size_t reference_count;
};

/* function must be defined. Fills body, which must be zeroed, from arena. */
void ptx_parse_body(const struct ptx_program *program, const struct ptx_function *function,
                    struct arena *arena, struct ptx_body *body);

/* The name in a source's .file directive, or NULL. */
const char *ptx_find_file_name(const struct ptx_program *program, uint32_t source_index,
                               uint32_t file_number);

enum ptx_system_call {
    PTX_NO_SYSTEM_CALL,
    PTX_VPRINTF,
    PTX_MALLOC,
    PTX_FREE,
    PTX_SET_CONDITIONAL,
    PTX_ASSERTFAIL
};

enum ptx_system_call ptx_find_system_call(const struct ptx_function *function);

static inline uint64_t ptx_align_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) & ~(alignment - 1);
}

/* The bits of a constant operand as a value of type. */
uint64_t ptx_convert_constant(const struct ptx_operand *constant, enum ptx_type type);
