#include "record/format/assets.h"
#include "base/hash.h"

#define SHAPE_COST 400    ///< Bytes of a shape with no triangles, and of its places in the tables.
#define TRIANGLE_COST 100 ///< Bytes of a triangle, its vertices and its share of a tree.

/// The second half of a key in `numbers`, after 0 for a shape and 1 for a look.
#define BY_ADDRESS 2

uint64_t carom_shape_digest(const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    uint64_t hash = carom_hash_word(info->hash, info->kind);
    for (size_t i = 0; i < info->part_count; i++)
        hash = carom_text_digest(carom_hash_word(hash, i), info->parts[i].name);
    return hash;
}

static uint64_t add_triangle_materials(uint64_t hash, const carom_shape *piece) {
    const carom_shape_info *info = carom_shape_describe(piece);
    for (size_t i = 0; i < info->materials.count; i++)
        hash = carom_text_digest(carom_hash_word(hash, i), info->materials.names[i]);
    for (size_t i = 0; info->materials.of_triangle && i < info->triangle_count; i++)
        hash = carom_hash_word(hash, info->materials.of_triangle[i]);
    return hash;
}

uint64_t carom_materials_digest(const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    uint64_t hash = add_triangle_materials(0, shape);
    for (size_t i = 0; i < info->part_count; i++) {
        const carom_part *part = &info->parts[i];
        hash = carom_text_digest(carom_hash_word(hash, i), part->material);
        hash = add_triangle_materials(hash, part->shape);
        for (size_t k = 0; k < part->face_count; k++)
            hash = carom_text_digest(carom_hash_vec(hash, part->faces[k].normal),
                                     part->faces[k].material);
    }
    return hash;
}

static uint64_t digest_of(const carom_shape *shape, const carom_look *look) {
    if (look) return look->hash;
    return carom_hash_word(carom_shape_digest(shape), carom_materials_digest(shape));
}

/// A shape with many parts or triangles, whose digest takes too long to work out at each use.
static bool is_intricate(const carom_shape *shape) {
    const carom_shape_info *info = shape ? carom_shape_describe(shape) : NULL;
    return info && (info->part_count > 0 || info->materials.count > 0);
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
    bool intricate = is_intricate(shape);
    uint64_t number = intricate ? carom_map_get(&assets->numbers, (uintptr_t)shape, BY_ADDRESS) : 0;
    uint64_t digest = number ? 0 : digest_of(shape, look);
    if (!number) number = carom_map_get(&assets->numbers, digest, look != NULL);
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
    *added =
        (carom_asset){carom_shape_retain(shape), carom_look_retain(look), .epoch = assets->epoch};
    if (intricate) (void)carom_map_put(&assets->numbers, (uintptr_t)shape, BY_ADDRESS, number);
    assets->cost += cost_of(*added);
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
        carom_map_remove(&assets->numbers, digest_of(asset->shape, asset->look),
                         asset->look != NULL);
        carom_map_remove(&assets->numbers, (uintptr_t)asset->shape, BY_ADDRESS);
        carom_shape_release(asset->shape);
        carom_look_release(asset->look);
        carom_roster_remove(&assets->roster, assets->roster.ids.items[place]);
    }
    carom_roster_pack(&assets->roster);
}
