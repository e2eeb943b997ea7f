// Times CGAL's Delaunay triangulation. Reads a count and that many (x, y) doubles from standard
// input, and then answers each further byte with a line: seconds, triangles and their checksum.
#include <CGAL/Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <vector>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Point = Kernel::Point_2;

static uint64_t hash(const Point &point) {
    uint64_t result = 0;
    for (double value : {point.x(), point.y()}) {
        uint64_t bits;
        std::memcpy(&bits, &value, sizeof bits);
        result = (result + bits) * 0x9e3779b97f4a7c15U;
        result ^= result >> 32;
    }
    return result;
}

static void triangulate(const std::vector<Point> &points) {
    CGAL::Delaunay_triangulation_2<Kernel> triangulation;
    auto start = std::chrono::steady_clock::now();
    triangulation.insert(points.begin(), points.end());
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    uint64_t checksum = 0;
    for (auto face : triangulation.finite_face_handles()) {
        checksum += hash(face->vertex(0)->point()) * hash(face->vertex(1)->point()) *
                    hash(face->vertex(2)->point());
    }
    std::printf("%.9f %zu %" PRIu64 "\n", seconds.count(), triangulation.number_of_faces(),
                checksum);
    std::fflush(stdout);
}

int main() try {
#if defined(__GLIBC__)
    // Keeps freed memory, so that a warm run faults in no page.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
    uint64_t count = 0;
    if (std::fread(&count, sizeof count, 1, stdin) != 1) {
        return 1;
    }
    std::vector<Point> points;
    for (double xy[2]; points.size() < count && std::fread(xy, sizeof xy, 1, stdin) == 1;) {
        points.emplace_back(xy[0], xy[1]);
    }
    while (std::getchar() != EOF) {
        triangulate(points);
    }
    return 0;
} catch (...) {
    return 1;
}
