// Each kernel on a typical input of any size, through the public C API alone.
#pragma once

#include "ponor.h"

typedef struct job {
    int64_t items; ///< asked for, and then changed by `prepare` to what the input really has
    int32_t side;
    void *inputs[3];
    void *outputs[4];
    size_t input_bytes, output_bytes;
    size_t result_bytes; ///< of an output that comes from the run's allocator
    ponor_textures *textures;
} job;

typedef struct workload {
    const char *name;
    void (*prepare)(job *work);
    ponor_status (*call)(job *work, const ponor_run *run);
} workload;

/// NULL if there is none of that name.
const workload *find_workload(const char *name);

void free_job(job *work);

/// These two end the program on a failure.
void require(ponor_status status);
void *take(size_t bytes);
