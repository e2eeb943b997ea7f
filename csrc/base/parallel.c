#include "base/parallel.h"

#include "base/integer.h"

bool pn_cancelled(const ponor_run *run) {
    if (!run) {
        return false;
    }
    if (run->poll) {
        run->poll();
    }
    return run->cancel && pn_atomic_load(run->cancel);
}

ponor_run pn_serial(const ponor_run *run) {
    ponor_run serial = run ? *run : (ponor_run){0};
    serial.threads = 1;
    return serial;
}

static ponor_status run_serially(const ponor_run *run, int64_t count, pn_task *task,
                                 void *context) {
    ponor_status status = PONOR_OK;
    for (int64_t index = 0; index < count && status == PONOR_OK; index++) {
        status = pn_cancelled(run) ? PONOR_CANCELLED : task(context, index, 0);
    }
    return status;
}

#if defined(_OPENMP)

#include <omp.h>

#if defined(_WIN32)

static void prepare_for_forks(void) {}

#else

#include <pthread.h>

// With libgomp, a child forked after a parallel region waits for ever on threads it does not have.
// The soft pause ends them first; the hard one hangs LLVM's libomp.
static void release_threads(void) { omp_pause_resource_all(omp_pause_soft); }

static void register_fork_handler(void) { pthread_atfork(release_threads, NULL, NULL); }

static void prepare_for_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
}

#endif

int pn_openmp_version(void) { return _OPENMP; }

// libgomp ends the process when it cannot create a thread, so requests are capped.
int pn_thread_limit(void) {
    static volatile int known;
    int limit = pn_atomic_load(&known);
    if (limit == 0) {
        int doubled = 2 * omp_get_num_procs();
        limit = PN_CLAMP(doubled, 8, PN_MAX_WORKERS);
        pn_atomic_store(&known, limit);
    }
    return limit;
}

int pn_workers(const ponor_run *run, int64_t shares) {
    if (shares <= 1) {
        return 1;
    }
    int wanted = run && run->threads > 0 ? run->threads : omp_get_max_threads();
    int limit = pn_thread_limit();
    return (int)PN_MIN(PN_MIN(wanted, limit), shares);
}

ponor_status pn_parallel_for(const ponor_run *run, int workers, int64_t count, pn_task *task,
                             void *context) {
    if (workers <= 1 || count <= 1) {
        return run_serially(run, count, task, context);
    }
    prepare_for_forks();
    volatile int64_t next = 0;
    int64_t first_failure = count;
    ponor_status result = PONOR_OK;
#pragma omp parallel num_threads(workers)
    {
        int worker = omp_get_thread_num();
        for (int64_t index = pn_atomic_add(&next, 1); index < count;
             index = pn_atomic_add(&next, 1)) {
            ponor_status status =
                pn_cancelled(run) ? PONOR_CANCELLED : task(context, index, worker);
            if (status != PONOR_OK) {
                pn_atomic_add(&next, count);
#pragma omp critical(ponor_failure)
                if (index < first_failure) {
                    first_failure = index;
                    result = status;
                }
            }
        }
    }
    return result;
}

#else

int pn_openmp_version(void) { return 0; }

int pn_thread_limit(void) { return 1; }

int pn_workers(const ponor_run *run, int64_t shares) {
    (void)run;
    (void)shares;
    return 1;
}

ponor_status pn_parallel_for(const ponor_run *run, int workers, int64_t count, pn_task *task,
                             void *context) {
    (void)workers;
    return run_serially(run, count, task, context);
}

#endif
