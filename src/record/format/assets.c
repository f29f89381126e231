#include "record/format/assets.h"
#include "base/hash.h"

#define SHAPE_COST 400    ///< Bytes of a shape with no triangles, and of its places in the tables.
#define TRIANGLE_COST 100 ///< Bytes of a triangle, its vertices and its share of a tree.

typedef struct {
    uint64_t hash, kind;
} asset_key;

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

static asset_key key_of(carom_asset asset) {
    return (asset_key){asset.look ? asset.look->hash : carom_shape_digest(asset.shape),
                       asset.look != NULL};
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

static uint64_t add(carom_assets *assets, carom_asset asset) {
    asset_key key = key_of(asset);
    uint64_t number = carom_map_get(&assets->numbers, key.hash, key.kind);
    if (number) {
        carom_assets_touch(assets, number);
        return number;
    }
    number = assets->last + 1;
    carom_asset *added = carom_roster_add(&assets->roster, number);
    if (!added || !carom_map_put(&assets->numbers, key.hash, key.kind, number)) {
        carom_roster_remove(&assets->roster, number);
        assets->failed = true;
        return 0;
    }
    *added = (carom_asset){carom_shape_retain(asset.shape), carom_look_retain(asset.look),
                           assets->epoch};
    assets->cost += cost_of(asset);
    return ++assets->last;
}

carom_assets carom_assets_empty(void) {
    return (carom_assets){.roster.size = sizeof(carom_asset)};
}

void carom_assets_release(carom_assets *assets) {
    carom_map_clear(&assets->numbers);
    carom_assets_forget(assets, UINT64_MAX);
    carom_roster_release(&assets->roster);
}

uint64_t carom_assets_add_shape(carom_assets *assets, carom_shape *shape) {
    return shape ? add(assets, (carom_asset){.shape = shape}) : 0;
}

uint64_t carom_assets_add_look(carom_assets *assets, carom_look *look) {
    return look ? add(assets, (carom_asset){.look = look}) : 0;
}

void carom_assets_touch(carom_assets *assets, uint64_t number) {
    carom_asset *asset = carom_assets_find(assets, number);
    if (asset) asset->epoch = assets->epoch;
}

void carom_assets_forget(carom_assets *assets, uint64_t epoch) {
    for (size_t place = 0; place < assets->roster.ids.count; place++) {
        carom_asset *asset = carom_roster_at(&assets->roster, place);
        if (!asset || asset->epoch >= epoch) continue;
        asset_key key = key_of(*asset);
        carom_map_remove(&assets->numbers, key.hash, key.kind);
        carom_shape_release(asset->shape);
        carom_look_release(asset->look);
        carom_roster_remove(&assets->roster, assets->roster.ids.items[place]);
    }
    carom_roster_pack(&assets->roster);
}
