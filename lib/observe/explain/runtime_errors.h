/* Error codes that only the runtime returns, and whose causes are found from a call's traits. */
#pragma once

enum { RUNTIME_ERROR_INVALID_CONFIGURATION = 9, RUNTIME_ERROR_INVALID_PITCH = 12 };
