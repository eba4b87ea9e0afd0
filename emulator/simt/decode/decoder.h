/* The decoder lowers PTX instructions to nodes on virtual values, simplifies them, orders the basic
   blocks, and assigns the values to registers. */
#pragma once

#include "../code.h"
#include "util/macros.h"

enum { MAX_SUFFIXES = 16, DECODER_FAILED = 3 };

/* An index in decoder.values. 0 is no value. */
typedef uint32_t value_id;

struct virtual_value {
    struct constant constant; /* lane_bytes is set for registers too */
    bool is_constant;
};

struct node {
    struct simt_op op; /* without operands and targets */
    value_id *operands;
    /* Labels at first, and indices of nodes after resolve_labels. */
    uint32_t targets[2], target_count;
    struct ptx_location location;
    const struct ptx_instruction *instruction;
    bool is_terminator; /* never continues with the next node */
    bool is_pure;       /* can be removed if no output is used */
    bool is_move, is_removed;
    bool needs_separate_outputs; /* from the inputs' registers */
};

struct instruction_name {
    struct span opcode, suffixes[MAX_SUFFIXES];
    uint8_t types[MAX_SUFFIXES]; /* PTX_NO_TYPE for a suffix that is no type */
    size_t suffix_count;
};

enum operand_role { ROLE_VALUE, ROLE_ADDRESS, ROLE_CARRY };

struct decoder;
struct match;
typedef void lowering(struct decoder *decoder, const struct match *match);

/* A row whose instruction is not just a handler. If it has no signature, lower checks the operands.
 */
struct core_row {
    const char *syntax, *signature;
    lowering *lower;
    uint32_t variant;
};

struct core_family {
    const struct core_row *rows;
    size_t row_count;
};

extern const struct core_family move_family, memory_family, control_family, synchronization_family,
    texture_family;

/* An instruction's row in the table. */
struct match {
    struct instruction_name name;
    struct simt_form *form; /* lasts as long as the code */
    lowering *lower;
    const struct simt_row *row; /* NULL for a core row */
    const struct match *next;   /* with the same name, and other operands */
    bool has_signature;
    uint8_t roles[SIMT_MAX_OPERANDS];
    uint64_t vector_starts;   /* a bit for each operand that must open braces */
    struct simt_op prototype; /* of a row's op */
};

enum write_back_kind {
    WRITE_BACK_MOVE,
    WRITE_BACK_SELECT,
    WRITE_BACK_SIGN_EXTEND,
    WRITE_BACK_ZERO_EXTEND
};

struct write_back {
    enum write_back_kind kind;
    value_id target, source;
};

struct decoder {
    const struct ptx_program *program;
    const struct ptx_function *function;
    const struct simt_isa *isa;
    struct simt_code *code;
    struct simt_result *result;
    struct arena scratch;
    struct ptx_body body;

    /* The instruction that is being lowered. */
    const struct ptx_instruction *instruction;
    const struct ptx_operand *operands;
    size_t operand_count;
    ARRAY(struct write_back) write_backs;
    value_id selecting_guard; /* if the guard selects between the output and its old value */

    ARRAY(struct node) nodes;
    ARRAY(struct virtual_value) values;
    ARRAY(uint32_t) labels; /* indices of nodes; label i precedes PTX instruction i */
    ARRAY(uint32_t) callees;
    ARRAY(struct match_list { const struct match *first; }) matches; /* by name */
    struct name_table constant_ids, match_numbers;
    value_id *register_values; /* by PTX register, and then by the high half of each */
    value_id carry, frame_address;
    uint32_t access_count;
};

/* decoder.c */
_Noreturn __attribute__((format(printf, 2, 3))) void fail_decoding(struct decoder *decoder,
                                                                   const char *format, ...);
_Noreturn void reject_operands(struct decoder *decoder);
void require_operand_count(struct decoder *decoder, size_t minimum, size_t maximum);
struct node *emit_node(struct decoder *decoder, simt_executor *execute, size_t output_count,
                       const value_id *operands, size_t operand_count);
void emit_move(struct decoder *decoder, value_id target, value_id source);
uint32_t create_label(struct decoder *decoder);
void place_label(struct decoder *decoder, uint32_t label);

#define VALUES(...) (const value_id[]){__VA_ARGS__}, COUNT_OF(((const value_id[]){__VA_ARGS__}))

/* table.c. Without operands, find_match takes the first row that has operand_count of them. */
const struct match *find_match(struct decoder *decoder, struct span name,
                               const struct ptx_operand *operands, size_t operand_count);
/* names.c */
bool split_name(struct span text, struct instruction_name *name);
bool has_suffix(const struct instruction_name *name, const char *alternatives);
bool matches_syntax(const struct instruction_name *name, const char *syntax);

/* operands.c */
value_id create_register(struct decoder *decoder, enum ptx_type type);
value_id get_constant(struct decoder *decoder, enum constant_kind kind, enum ptx_type type,
                      uint32_t index, uint64_t value);
value_id get_immediate(struct decoder *decoder, enum ptx_type type, uint64_t value);
value_id read_operand(struct decoder *decoder, const struct ptx_operand *operand,
                      enum ptx_type type);
/* Returns the value to write. Any conversion to the register's size follows the instruction. */
value_id write_operand(struct decoder *decoder, const struct ptx_operand *operand,
                       enum ptx_type type);
/* Returns a new register of type, which is written to target after the instruction. */
value_id defer_write(struct decoder *decoder, enum write_back_kind kind, value_id target,
                     enum ptx_type type);
void emit_write_backs(struct decoder *decoder);
struct ptx_operand get_register_half(const struct decoder *decoder, struct ptx_operand operand,
                                     uint32_t half);

struct address {
    value_id base;
    uint64_t offset;
    enum ptx_space space; /* of the variable, if the operand names one */
};

struct address read_address(struct decoder *decoder, const struct ptx_operand *operand);

/* rows.c */
lowering lower_row;
void select_executor(const struct simt_isa *isa, struct match *match);
/* Reads or writes the operands that match's signature describes. */
void bind_operands(struct decoder *decoder, const struct match *match, value_id *values);
/* Emits the table's instruction of this name. operands starts with the output; returns it. */
value_id emit_named(struct decoder *decoder, const char *name, const value_id *operands,
                    size_t operand_count);

/* moves.c */
lowering lower_to_nothing;
/* memory.c */
uint8_t choose_cache_index(struct decoder *decoder, enum access_kind kind);
void emit_frame_access(struct decoder *decoder, const struct ptx_operand *operand,
                       uint32_t frame_offset, enum access_kind kind);
/* control.c */
void emit_branch(struct decoder *decoder, value_id predicate, bool is_negated, uint32_t label);
void emit_return(struct decoder *decoder);
/* synchronization.c */
void emit_warp_synchronization(struct decoder *decoder, value_id members);

/* The passes, in order. */
struct basic_block {
    uint32_t first_node, end_node;
    uint32_t successors[2], successor_count;
};

struct flow_graph {
    struct basic_block *blocks;
    uint32_t block_count;
    /* Block b's are predecessors[first_predecessor[b]] up to those of b + 1. */
    uint32_t *first_predecessor, *predecessors;
};

#define EACH_PREDECESSOR(predecessor, graph, block)                                               \
    for (const uint32_t *predecessor = (graph)->predecessors + (graph)->first_predecessor[block]; \
         predecessor < (graph)->predecessors + (graph)->first_predecessor[(block) + 1];           \
         predecessor++)

/* Node i reads at position 2i and writes at 2i + 1. */
struct live_interval {
    uint32_t start, end;
};

void resolve_labels(struct decoder *decoder);
void simplify_nodes(struct decoder *decoder);
void rewrite_wide_arithmetic(struct decoder *decoder, const uint32_t *use_counts);
struct flow_graph build_flow_graph(struct decoder *decoder);
void find_predecessors(struct decoder *decoder, struct flow_graph *graph);
void order_blocks(struct decoder *decoder);
/* By value. start exceeds end for a value that is no register, or that no node has. */
struct live_interval *find_live_intervals(struct decoder *decoder);
/* Fills the code's registers and constants. Returns each value's index in a frame. */
uint32_t *allocate_registers(struct decoder *decoder);
