/* Appends numbers to a strbuf. They dominate a trace's cost, so their digits come from tables. */
#pragma once

#include "util/strbuf.h"

void strbuf_append_unsigned(struct strbuf *buffer, uint64_t value);
void strbuf_append_signed(struct strbuf *buffer, int64_t value);
void strbuf_append_hex(struct strbuf *buffer, uint64_t value);

/* As 64x1x1. */
void strbuf_append_dimensions(struct strbuf *buffer, uint64_t x, uint64_t y, uint64_t z);

/* As 1.234, 0.001234 and 0.000001234. */
void strbuf_append_thousandths(struct strbuf *buffer, uint64_t value);
void strbuf_append_millionths(struct strbuf *buffer, uint64_t value);
void strbuf_append_billionths(struct strbuf *buffer, uint64_t value);
