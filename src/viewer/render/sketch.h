// What to draw in one picture: instances of meshes, gathered so that each mesh is one draw call a
// pass. It knows no OpenGL. If memory runs out, something is left undrawn.
#pragma once
#include "record/containers/map.h"
#include "viewer/render/cuts.h"
#include "viewer/render/geometry.h"

typedef enum {
    CAROM_PASS_SCENERY,
    CAROM_PASS_HIDDEN, ///< A flat silhouette, which shows only where scenery hides the faces.
    CAROM_PASS_SOLID,
    CAROM_PASS_GLASS, ///< Faces that can be seen through.
    CAROM_PASS_VEIL,  ///< The same, but only the nearest of them shows.
    CAROM_PASS_PAINT, ///< Faces that show through everything, in the order of their triangles.
    CAROM_PASS_WIRE,
    CAROM_PASS_XRAY, ///< Lines that still show, more faintly, where they are hidden.
    CAROM_PASS_COUNT,
} carom_draw_pass;

/// As in shaders/common.glsl.
typedef enum {
    CAROM_STYLE_PLAIN,
    CAROM_STYLE_STATIC,
    CAROM_STYLE_DYNAMIC,
    CAROM_STYLE_TRIGGER,
    CAROM_STYLE_SHADE,
    CAROM_STYLE_DECOR,
    CAROM_STYLE_SLOPES,
    CAROM_STYLE_KEYED, ///< As a static, in a colour that the legend must match.
} carom_style;

typedef struct {
    carom_draw_pass pass;
    carom_ink ink;
    float width; ///< Of a line, in the layout's units.
    carom_style style;
    float own_color; ///< How far a model's own colours take the place of `ink`, from 0 to 1.
    bool creases;    ///< Of a hull's edges, it draws only the sharp ones.
    bool materials;  ///< A shape's materials give it colours of its own.
    bool cuttable;   ///< The sketch's cuts apply.
    float lift;      ///< It shows in front of what is up to this many metres nearer the eye.
} carom_brush;

typedef struct {
    float rows[3][4]; ///< From the mesh to world space, with the eye as its origin.
    carom_ink ink;
    float stretch, style, width, own_color, cuttable, lift;
} carom_instance;

/// A mesh on the graphics card. The renderer fills it in.
typedef struct {
    unsigned buffer;
    int vertex_count;
} carom_upload;

typedef struct {
    carom_drawn_mesh mesh; ///< It holds a reference.
    carom_vec center;
    CAROM_ARRAY(carom_instance) instances[CAROM_PASS_COUNT];
    carom_upload faces, edges;
    unsigned idle; ///< Pictures since it was last drawn.
} carom_batch;

/// All zero is empty.
typedef struct {
    carom_lens lens;
    float scale;      ///< Pixels in one of the layout's units.
    double ground;    ///< The height of the grid.
    bool culls_backs; ///< Leave out the backs of scenery's triangles, to see into a closed level.
    bool shadowless;
    carom_cuts cuts;
    carom_vec up;     ///< For CAROM_STYLE_SLOPES, as a walker's `walk_up`,
    double max_slope; ///< and its `max_slope`.
    carom_palette palette;
    CAROM_ARRAY(carom_batch) batches;
    carom_map places;             ///< In `batches`, from 1.
    CAROM_ARRAY(unsigned) unused; ///< Buffers for the renderer to delete.
} carom_sketch;

static inline carom_brush carom_wire(carom_ink ink, float width) {
    return (carom_brush){.pass = CAROM_PASS_WIRE, .ink = ink, .width = width};
}

static inline carom_brush carom_xray(carom_ink ink, float width) {
    return (carom_brush){.pass = CAROM_PASS_XRAY, .ink = ink, .width = width};
}

/// Empties the sketch, and lets go of meshes that have long been out of use.
void carom_sketch_begin(carom_sketch *sketch, carom_lens lens);
void carom_sketch_release(carom_sketch *sketch);

void carom_sketch_line(carom_sketch *sketch, carom_vec from, carom_vec to, carom_brush brush);
void carom_sketch_arrow(carom_sketch *sketch, carom_vec from, carom_vec to, carom_brush brush);
/// Its face.
void carom_sketch_triangle(carom_sketch *sketch, const carom_vec corners[3], carom_brush brush);
/// A small cross, the same size on the screen wherever it is.
void carom_sketch_cross(carom_sketch *sketch, carom_vec at, carom_brush brush);
/// `transform` may be NULL.
void carom_sketch_box(carom_sketch *sketch, carom_bounds box, const carom_transform *transform,
                      carom_brush brush);
void carom_sketch_sphere(carom_sketch *sketch, carom_sphere sphere, carom_brush brush);
void carom_sketch_shape(carom_sketch *sketch, carom_shape *shape, const carom_transform *transform,
                        carom_brush brush);
void carom_sketch_look(carom_sketch *sketch, carom_look *look, const carom_transform *transform,
                       carom_brush brush);
