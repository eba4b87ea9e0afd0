/* A process may contain several copies of this code: both major versions, static archives and the
 * interposer. All use the observers of the first to start, so that the process has one trace and
 * one report, and a resource may be created through one copy and released through another. */
#pragma once

struct observer_ops;

/* Returns the operations that a copy has already published, or else publishes own_ops. Prevents
 * this copy from being unloaded. */
const struct observer_ops *runtime_instances_elect(const struct observer_ops *own_ops);
