#pragma once

/* The number of observed calls in progress on this thread. Driver calls are observed only at 0, so
 * that those which a runtime or an observer makes are not counted. */
extern _Thread_local unsigned call_depth;
