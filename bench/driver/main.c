// Runs one kernel with no Python, for hyperfine to time.
#include "peak.h"
#include "workloads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char usage[] =
    "usage: ponor-driver run KERNEL SIZE THREADS ISA CALLS   set up, then call CALLS times\n"
    "       ponor-driver inspect KERNEL SIZE THREADS ISA     print memory and limits as JSON\n"
    "       ponor-driver peak ISA                            print the vector rate as JSON\n";

static _Noreturn void refuse(const char *word) {
    (void)fprintf(stderr, "cannot use '%s'\n%s", word, usage);
    exit(2);
}

static int parse_count(const char *text, int least) {
    char *end = NULL;
    long long count = strtoll(text, &end, 10);
    if (end == text || *end || count < least || count > INT32_MAX) {
        refuse(text);
    }
    return (int)count;
}

static ponor_isa choose_isa(const char *name) {
    static const ponor_isa all[] = {PONOR_ISA_BASELINE, PONOR_ISA_AVX2, PONOR_ISA_AVX512};
    for (int i = 0; i < 3; i++) {
        if (strcmp(name, ponor_isa_name(all[i])) == 0 && ponor_limit_isa(all[i]) == all[i]) {
            return all[i];
        }
    }
    refuse(name);
}

static double now(void) {
    struct timespec time = {0};
    (void)timespec_get(&time, TIME_UTC);
    return (double)(time.tv_sec % 1000000) + 1e-9 * (double)time.tv_nsec;
}

/// Serves one thread. Each block starts with its size.
typedef struct meter {
    size_t live, peak;
} meter;

static void *metered_allocate(void *context, size_t bytes) {
    meter *use = context;
    size_t *block = malloc(sizeof *block + bytes);
    if (!block) {
        return NULL;
    }
    *block = bytes;
    use->live += bytes;
    use->peak = use->live > use->peak ? use->live : use->peak;
    return block + 1;
}

static void metered_release(void *context, void *items) {
    size_t *block = (size_t *)items - 1;
    ((meter *)context)->live -= *block;
    free(block);
}

/// The best time to read `input` bytes and write `output` bytes, from wherever that many fit.
static double memory_floor(size_t input, size_t output) {
    void *(*volatile write)(void *, int, size_t) = memset;
    void *(*volatile read)(const void *, int, size_t) = memchr;
    void *source = take(input);
    void *target = take(output);
    int passes = (int)(1 + (1 << 22) / (input + output + 1024));
    double best = INFINITY;
    for (int round = 0; round < 3; round++) {
        double start = now();
        for (int pass = 0; pass < passes; pass++) {
            read(source, 0, input);
            write(target, 0, output);
        }
        best = fmin(best, (now() - start) / passes);
    }
    free(source);
    free(target);
    return best;
}

static void inspect(const workload *kernel, job *work, const ponor_run *run, double setup) {
    meter use = {0};
    ponor_allocator metered = {metered_allocate, metered_release, &use};
    require(kernel->call(work, &(ponor_run){.threads = 1, .allocator = &metered}));
    double start = now();
    require(kernel->call(work, run));
    double seconds = fmax(now() - start, 1e-7);
    printf("{\"items\": %lld, \"seconds\": %g, \"setup_seconds\": %g, \"peak_bytes\": %zu, "
           "\"memory_floor\": %g}\n",
           (long long)work->items, seconds, setup, use.peak - work->result_bytes,
           memory_floor(work->input_bytes, work->output_bytes));
}

static void print_peak(ponor_isa isa) {
    spin_kernel *spin = isa == PONOR_ISA_AVX512 ? spin_avx512
                        : isa == PONOR_ISA_AVX2 ? spin_avx2
                                                : spin_baseline;
    double best = 0;
    for (int round = 0; round < 10; round++) {
        volatile float one = 1;
        double start = now();
        double operations = spin(2e8, &one);
        best = fmax(best, operations / (now() - start));
    }
    printf("{\"lane_operations_per_second\": %g}\n", best);
}

int main(int count, char **words) {
    if (count == 3 && strcmp(words[1], "peak") == 0) {
        print_peak(choose_isa(words[2]));
        return 0;
    }
    bool timed = count == 7 && strcmp(words[1], "run") == 0;
    if (!timed && !(count == 6 && strcmp(words[1], "inspect") == 0)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    const workload *kernel = find_workload(words[2]);
    if (!kernel) {
        refuse(words[2]);
    }
    job work = {.items = parse_count(words[3], 1)};
    ponor_run run = {.threads = parse_count(words[4], 1)};
    int calls = timed ? parse_count(words[6], 0) : 0;
    double start = now();
    if (kernel->prepare) {
        kernel->prepare(&work);
    }
    choose_isa(words[5]);
    if (!timed) {
        inspect(kernel, &work, &run, now() - start);
    }
    for (int call = 0; call < calls; call++) {
        require(kernel->call(&work, &run));
    }
    free_job(&work);
    return 0;
}
