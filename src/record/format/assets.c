#include "record/format/assets.h"
#include "base/hash.h"

#define SHAPE_COST 400    ///< Bytes of a shape with no triangles, and of its places in the tables.
#define TRIANGLE_COST 100 ///< Bytes of a triangle, its vertices and its share of a tree.

uint64_t carom_shape_digest(const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    uint64_t hash = carom_hash_word(info->hash, info->kind);
    for (size_t i = 0; i < info->part_count; i++) {
        hash = carom_hash_word(hash, i);
        for (const char *at = carom_frame_text(info->parts[i].name); *at; at++)
            hash = carom_hash_word(hash, (uint8_t)*at);
    }
    return hash;
}

static uint64_t digest_of(carom_asset asset) {
    return asset.look ? asset.look->hash : carom_shape_digest(asset.shape);
}

static size_t piece_cost(const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    return SHAPE_COST + info->triangle_count * TRIANGLE_COST +
           info->rows * info->columns * sizeof(double);
}

static size_t cost_of(carom_asset asset) {
    if (asset.look) return SHAPE_COST + asset.look->triangle_count * TRIANGLE_COST;
    const carom_shape_info *info = carom_shape_describe(asset.shape);
    size_t cost = piece_cost(asset.shape);
    for (size_t i = 0; i < info->part_count; i++) cost += piece_cost(info->parts[i].shape);
    return cost;
}

uint64_t carom_assets_add(carom_assets *assets, carom_shape *shape, carom_look *look) {
    if (!shape && !look) return 0;
    carom_asset asset = {shape, look, assets->epoch};
    uint64_t digest = digest_of(asset);
    uint64_t number = carom_map_get(&assets->numbers, digest, look != NULL);
    if (number) {
        carom_assets_touch(assets, number);
        return number;
    }
    number = assets->last + 1;
    carom_asset *added = carom_roster_add(&assets->roster, number);
    if (!added || !carom_map_put(&assets->numbers, digest, look != NULL, number)) {
        carom_roster_remove(&assets->roster, number);
        assets->failed = true;
        return 0;
    }
    *added = (carom_asset){carom_shape_retain(shape), carom_look_retain(look), assets->epoch};
    assets->cost += cost_of(asset);
    return ++assets->last;
}

void carom_assets_release(carom_assets *assets) {
    carom_map_clear(&assets->numbers);
    carom_assets_forget(assets, UINT64_MAX);
    carom_roster_release(&assets->roster);
}

void carom_assets_touch(carom_assets *assets, uint64_t number) {
    carom_asset *asset = carom_assets_find(assets, number);
    if (asset) asset->epoch = assets->epoch;
}

void carom_assets_forget(carom_assets *assets, uint64_t epoch) {
    for (size_t place = 0; place < assets->roster.ids.count; place++) {
        carom_asset *asset = carom_roster_at(&assets->roster, place);
        if (!asset || asset->epoch >= epoch) continue;
        carom_map_remove(&assets->numbers, digest_of(*asset), asset->look != NULL);
        carom_shape_release(asset->shape);
        carom_look_release(asset->look);
        carom_roster_remove(&assets->roster, assets->roster.ids.items[place]);
    }
    carom_roster_pack(&assets->roster);
}
