#include "recast.h"
#include <Recast.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace {

const float side = 0.2F, rise = 0.02F; // Of a voxel.

struct place {
    int x, z, span;
};

void build(const float *corners, int count, const recast_walker &walker,
           rcCompactHeightfield &floor) {
    rcContext context(false);
    float low[3], high[3];
    int width = 0, depth = 0;
    rcCalcBounds(corners, 3 * count, low, high);
    rcCalcGridSize(low, high, side, &width, &depth);
    int height = static_cast<int>(std::ceil(walker.height / rise));
    int step = static_cast<int>(walker.step / rise);
    std::vector<int> indices(3 * static_cast<size_t>(count));
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<unsigned char> areas(static_cast<size_t>(count));
    rcHeightfield solid;
    rcCreateHeightfield(&context, solid, width, depth, low, high, side, rise);
    rcMarkWalkableTriangles(&context, walker.slope, corners, 3 * count, indices.data(), count,
                            areas.data());
    std::reverse(indices.begin(), indices.end()); // A mesh has two sides, so try the other winding.
    std::reverse(areas.begin(), areas.end());
    rcMarkWalkableTriangles(&context, walker.slope, corners, 3 * count, indices.data(), count,
                            areas.data());
    std::reverse(areas.begin(), areas.end());
    rcRasterizeTriangles(&context, corners, areas.data(), count, solid, step);
    rcFilterLowHangingWalkableObstacles(&context, step, solid);
    rcFilterLedgeSpans(&context, height, step, solid);
    rcFilterWalkableLowHeightSpans(&context, height, solid);
    rcBuildCompactHeightfield(&context, height, step, solid, floor);
    rcErodeWalkableArea(&context, static_cast<int>(std::ceil(walker.radius / side - 0.01F)), floor);
}

std::vector<place> find_start(const rcCompactHeightfield &floor, const float start[3]) {
    std::vector<place> best;
    float least = INFINITY;
    for (int i = 0; i < floor.width * floor.height; i++) {
        int x = i % floor.width, z = i / floor.width;
        float aside = std::hypot(floor.bmin[0] + (static_cast<float>(x) + 0.5F) * side - start[0],
                                 floor.bmin[2] + (static_cast<float>(z) + 0.5F) * side - start[2]);
        for (unsigned s = floor.cells[i].index; s < floor.cells[i].index + floor.cells[i].count;
             s++) {
            float drop = start[1] - (floor.bmin[1] + static_cast<float>(floor.spans[s].y) * rise);
            float distance = std::hypot(aside, drop);
            if (floor.areas[s] == RC_NULL_AREA || distance >= least) continue;
            least = distance;
            best = {{x, z, static_cast<int>(s)}};
        }
    }
    return best;
}

} // namespace

void recast_connected_floor(const float *corners, size_t triangle_count,
                            const recast_walker *walker,
                            void (*visit)(void *context, const float point[3]), void *context) {
    rcCompactHeightfield floor;
    build(corners, static_cast<int>(triangle_count), *walker, floor);
    std::vector<place> open = find_start(floor, walker->start);
    while (!open.empty()) {
        place at = open.back();
        open.pop_back();
        if (floor.areas[at.span] == RC_NULL_AREA) continue;
        floor.areas[at.span] = RC_NULL_AREA;
        const rcCompactSpan &span = floor.spans[at.span];
        const float point[3] = {floor.bmin[0] + (static_cast<float>(at.x) + 0.5F) * side,
                                floor.bmin[1] + static_cast<float>(span.y) * rise,
                                floor.bmin[2] + (static_cast<float>(at.z) + 0.5F) * side};
        visit(context, point);
        for (int way = 0; way < 4; way++) {
            if (rcGetCon(span, way) == RC_NOT_CONNECTED) continue;
            int x = at.x + rcGetDirOffsetX(way), z = at.z + rcGetDirOffsetY(way);
            open.push_back(
                {x, z,
                 static_cast<int>(floor.cells[x + z * floor.width].index) + rcGetCon(span, way)});
        }
    }
}
