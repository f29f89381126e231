#include "base/sort.h"
#include "model/input/binary.h"
#include "model/level/draft/draft.h"
#include "model/level/tiled/map.h"
#include <zlib.h>
#include <zstd.h>

#define MAX_CELLS (1 << 26) ///< In a map, empty or not.

/// The whole of a finite layer, or one chunk of an infinite one.
typedef struct {
    const carom_tiled_document *document;
    const json_t *layer, *json;
    double left, top;
    uint32_t width, height;
    size_t count, wanted; ///< Of cells read, and of all.
    carom_tiled_cells *cells;
} block;

#define BLOCK_FAIL(b, ...) CAROM_TILED_FAIL((b)->document, (b)->json, "data", __VA_ARGS__)

static carom_status add_cell(block *b, double gid) {
    if (!(gid >= 0 && gid <= UINT32_MAX && gid == floor(gid)))
        return BLOCK_FAIL(b, "tile %zu of this data is not a tile's number", b->count + 1);
    size_t index = b->count++;
    if (gid == 0 || index >= b->wanted) return CAROM_OK;
    if (b->cells->count == CAROM_MAX_LEVEL_PARTS)
        return BLOCK_FAIL(b, "the layer has more tiles than the limit of %d",
                          CAROM_MAX_LEVEL_PARTS);
    carom_tiled_cell cell = {(int32_t)b->left + (int32_t)(index % b->width),
                             (int32_t)b->top + (int32_t)(index / b->width), (uint32_t)gid};
    return CAROM_APPEND(NULL, b->cells, cell) ? CAROM_OK : CAROM_NO_MEMORY;
}

static double number_in(carom_word word) {
    double number = 0;
    return carom_word_number(word, &number) ? number : -1;
}

static carom_status read_list(block *b, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        CAROM_TRY(add_cell(b, json_is_number(item) || json_is_null(item)
                                  ? json_number_value(item)
                                  : number_in(carom_word_of(json_string_value(item)))));
    }
    return CAROM_OK;
}

static carom_status read_csv(block *b, const char *at) {
    static const char separators[] = ", \t\r\n";
    for (size_t length = 0; *(at += strspn(at, separators)); at += length) {
        length = strcspn(at, separators);
        CAROM_TRY(add_cell(b, number_in((carom_word){at, length})));
    }
    return CAROM_OK;
}

/// zlib tells gzip from its own format by the header.
static bool inflate_all(const carom_buffer *packed, carom_buffer *plain) {
    z_stream stream = {.next_in = (Bytef *)packed->bytes,
                       .avail_in = (uInt)packed->length,
                       .next_out = (Bytef *)plain->bytes,
                       .avail_out = (uInt)plain->length};
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) return false;
    bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    plain->length = stream.total_out;
    inflateEnd(&stream);
    return whole;
}

static carom_status unpack(const block *b, const char *method, const carom_buffer *packed,
                           carom_buffer *plain) {
    if (!carom_buffer_room(plain, 4 * b->wanted)) return CAROM_NO_MEMORY;
    plain->length = 4 * b->wanted;
    bool whole = false;
    if (strcmp(method, "zstd") == 0) {
        plain->length = ZSTD_decompress(plain->bytes, plain->length, packed->bytes, packed->length);
        whole = !ZSTD_isError(plain->length);
    } else if (strcmp(method, "zlib") == 0 || strcmp(method, "gzip") == 0) {
        whole = inflate_all(packed, plain);
    } else {
        return BLOCK_FAIL(b, "the compression '%s' is not supported",
                          carom_word_show(carom_word_of(method)).text);
    }
    if (whole) return CAROM_OK;
    return BLOCK_FAIL(b, "this %s data is damaged, or has more than %u by %u tiles", method,
                      b->width, b->height);
}

static carom_status read_base64(block *b, const char *text) {
    const char *method = carom_json_member_text(b->layer, "compression");
    carom_buffer packed = {0}, plain = {0};
    carom_buffer_add(&packed, text);
    carom_status status = packed.failed ? CAROM_NO_MEMORY : CAROM_OK;
    if (!carom_base64_decode(&packed)) status = BLOCK_FAIL(b, "this data is not base64");
    if (status == CAROM_OK && method[0]) status = unpack(b, method, &packed, &plain);
    const carom_buffer *bytes = method[0] ? &plain : &packed;
    for (size_t at = 0; status == CAROM_OK && at + 4 <= bytes->length; at += 4)
        if (memcmp(bytes->bytes + at, "\0\0\0", 4) == 0) // Most of a large layer.
            b->count++;
        else
            status = add_cell(b, (double)carom_binary_whole(bytes->bytes + at, 4, false));
    carom_buffer_free(&packed);
    carom_buffer_free(&plain);
    return status;
}

static carom_status read_block(block *b, double *total) {
    CAROM_TRY(carom_tiled_whole(b->document, b->json, "width", &b->width));
    CAROM_TRY(carom_tiled_whole(b->document, b->json, "height", &b->height));
    if (b->json != b->layer) {
        CAROM_TRY(carom_tiled_number(b->document, b->json, "x", &b->left));
        CAROM_TRY(carom_tiled_number(b->document, b->json, "y", &b->top));
    }
    *total += (double)b->width * b->height;
    if (*total > MAX_CELLS)
        return CAROM_TILED_FAIL(b->document, b->json, "width",
                                "the layers so far have %.0f cells; the limit is %d", *total,
                                MAX_CELLS);
    if (fabs(b->left) > CAROM_MAX_COORDINATE || fabs(b->top) > CAROM_MAX_COORDINATE)
        return BLOCK_FAIL(b, "this chunk is farther out than the limit of %.0f tiles",
                          CAROM_MAX_COORDINATE);
    b->wanted = (size_t)b->width * b->height;
    const json_t *data = json_object_get(b->json, "data");
    const char *encoding = carom_json_member_text(b->layer, "encoding");
    if (!json_is_string(data))
        CAROM_TRY(read_list(b, data));
    else if (strcmp(encoding, "base64") == 0)
        CAROM_TRY(read_base64(b, json_string_value(data)));
    else if (strcmp(encoding, "csv") == 0)
        CAROM_TRY(read_csv(b, json_string_value(data)));
    else
        return BLOCK_FAIL(b, "the encoding '%s' is not supported",
                          carom_word_show(carom_word_of(encoding)).text);
    if (b->count == b->wanted) return CAROM_OK;
    return BLOCK_FAIL(b, "this data has %zu tiles, and %u by %u needs %zu", b->count, b->width,
                      b->height, b->wanted);
}

static bool precedes(const void *context, const void *first, const void *second) {
    (void)context;
    const carom_tiled_cell *a = first, *b = second;
    if (a->row != b->row) return a->row < b->row;
    return a->column != b->column ? a->column < b->column : a->gid < b->gid;
}

/// Adds to the `total` of cells.
static carom_status read_layer(const carom_tiled_document *document, const json_t *layer,
                               carom_tiled_cells *cells, double *total) {
    const json_t *chunks = json_object_get(layer, "chunks");
    bool infinite = false;
    carom_tiled_flag(document->root, "infinite", &infinite);
    cells->count = 0;
    if (!chunks && (!infinite || json_object_get(layer, "data")))
        return read_block(&(block){document, layer, layer, .cells = cells}, total);
    for (size_t i = 0; i < json_array_size(chunks); i++)
        CAROM_TRY(read_block(&(block){document, layer, json_array_get(chunks, i), .cells = cells},
                             total));
    return CAROM_OK;
}

static carom_status check_layers(const carom_tiled_document *document, const json_t *owner,
                                 carom_tiled_cells *scratch, double *cells, size_t *tiles) {
    const json_t *layers = json_object_get(owner, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        CAROM_TRY(check_layers(document, layer, scratch, cells, tiles));
        if (strcmp(carom_json_member_text(layer, "type"), "tilelayer") != 0) continue;
        CAROM_TRY(read_layer(document, layer, scratch, cells));
        *tiles += scratch->count;
        if (*tiles > CAROM_MAX_MAP_TILES)
            return CAROM_TILED_FAIL(document, layer, NULL,
                                    "the map has more tiles than the limit of %d",
                                    CAROM_MAX_MAP_TILES);
    }
    return CAROM_OK;
}

carom_status carom_tiled_cells_check(const carom_tiled_document *document) {
    carom_tiled_cells scratch = {0};
    carom_status status =
        check_layers(document, document->root, &scratch, &(double){0}, &(size_t){0});
    CAROM_RELEASE(NULL, &scratch);
    return status;
}

carom_status carom_tiled_cells_read(const carom_tiled_document *document, const json_t *layer,
                                    carom_tiled_cells *cells) {
    CAROM_TRY(read_layer(document, layer, cells, &(double){0}));
    if (json_object_get(layer, "chunks"))
        carom_sort(cells->items, cells->count, sizeof *cells->items, precedes, NULL);
    return CAROM_OK;
}
