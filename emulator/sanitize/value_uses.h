/* How a function uses the values that it loads. */
#pragma once

#include "../simt/decode/decoder.h"

/* Returns an enum value_use for each value of decoder, in its scratch memory. */
const uint8_t *value_uses_classify(struct decoder *decoder);
