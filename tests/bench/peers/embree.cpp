// Embree on one thread: rtcCollide over user geometry for pairs, and single rays.
#include "peers.h"
#include <embree3/rtcore.h>

namespace {

class Device {
  public:
    Device() = default;
    Device(const Device &) = delete;
    ~Device() {
        rtcReleaseDevice(handle);
    }
    RTCDevice handle = rtcNewDevice("threads=1");
};

// Starting a device takes a while, and is no part of any workload.
RTCDevice device() {
    static Device shared;
    return shared.handle;
}

void bounds_of(const RTCBoundsFunctionArguments *args) {
    const float_box &box = static_cast<const float_box *>(args->geometryUserPtr)[args->primID];
    *args->bounds_o = {box.min[0], box.min[1], box.min[2], 0,
                       box.max[0], box.max[1], box.max[2], 0};
}

RTCScene scene_of(const float_box *bounds, uint32_t count, RTCBuildQuality quality) {
    RTCScene scene = rtcNewScene(device());
    RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, count);
    rtcSetGeometryUserData(geometry, const_cast<float_box *>(bounds));
    rtcSetGeometryBoundsFunction(geometry, bounds_of, nullptr);
    rtcSetGeometryBuildQuality(geometry, quality);
    if (quality != RTC_BUILD_QUALITY_MEDIUM) {
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_DYNAMIC);
        rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

struct Pairs {
    const boxes *scene;
    RTCScene moving, still;
    pair_list *found;
    int tick;
};

void *create_pairs(const boxes *scene) {
    uint32_t moving = scene->def.moving, still = scene->count - moving;
    // Movers alone are fastest refitted, with a rebuild now and then. Against a still tree they are
    // fastest with a Morton build each tick.
    auto *p = new Pairs{scene};
    p->moving =
        scene_of(scene->bounds, moving, still ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_REFIT);
    if (still) p->still = scene_of(scene->bounds + moving, still, RTC_BUILD_QUALITY_MEDIUM);
    return p;
}

void destroy_pairs(void *state) {
    auto *p = static_cast<Pairs *>(state);
    rtcReleaseScene(p->moving);
    if (p->still) rtcReleaseScene(p->still);
    delete p;
}

void among_movers(void *state, RTCCollision *candidates, unsigned count) {
    auto *p = static_cast<Pairs *>(state);
    for (RTCCollision *c = candidates; c < candidates + count; c++)
        if (c->primID0 < c->primID1) pair_list_test(p->found, p->scene, c->primID0, c->primID1);
}

void with_still(void *state, RTCCollision *candidates, unsigned count) {
    auto *p = static_cast<Pairs *>(state);
    for (RTCCollision *c = candidates; c < candidates + count; c++)
        pair_list_test(p->found, p->scene, c->primID0, c->primID1 + p->scene->def.moving);
}

void find_pairs(void *state, pair_list *pairs) {
    auto *p = static_cast<Pairs *>(state);
    p->found = pairs;
    const int ticks_a_rebuild = 8;
    if (!p->still && ++p->tick % ticks_a_rebuild == 0) {
        rtcReleaseScene(p->moving);
        p->moving = scene_of(p->scene->bounds, p->scene->def.moving, RTC_BUILD_QUALITY_REFIT);
    } else {
        rtcCommitGeometry(rtcGetGeometry(p->moving, 0));
        rtcCommitScene(p->moving);
    }
    rtcCollide(p->moving, p->moving, among_movers, p);
    if (p->still) rtcCollide(p->moving, p->still, with_still, p);
}

void *create_mesh(const terrain *ground) {
    RTCScene scene = rtcNewScene(device());
    RTCGeometry mesh = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, ground->vertices,
                               0, sizeof(float_vec), ground->vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, ground->triangles,
                               0, 3 * sizeof(uint32_t), ground->triangle_count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return scene;
}

void destroy_mesh(void *state) {
    rtcReleaseScene(static_cast<RTCScene>(state));
}

void rays(void *state, const terrain_cast *casts, size_t count, float *fractions) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (size_t i = 0; i < count; i++) {
        const float_vec &from = casts[i].from, &delta = casts[i].delta;
        RTCRayHit query;
        query.ray = {from.x, from.y, from.z, 0, delta.x, delta.y, delta.z, 0, 1, ~0U, 0, 0};
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(static_cast<RTCScene>(state), &context, &query);
        fractions[i] = query.ray.tfar;
    }
}

} // namespace

const pair_finder pairs_embree = {"Embree", create_pairs, destroy_pairs, find_pairs};
const terrain_library terrain_embree = {"Embree", create_mesh, destroy_mesh, rays};
