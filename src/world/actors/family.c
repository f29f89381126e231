#include "world/actors/family.h"

static void set_root(carom_actors *actors, uint32_t top, uint32_t root) {
    for (uint32_t slot = top; slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, top, slot)) {
        carom_edit_detail(actors, slot)->root = root;
        carom_edit_detail(actors, slot)->carrier = slot;
    }
}

void carom_family_attach(carom_actors *actors, uint32_t child, uint32_t parent) {
    uint32_t next = carom_edit_extras(actors, parent)->first_child;
    carom_edit_extras(actors, child)->parent = carom_handle_at(actors, parent);
    carom_edit_extras(actors, child)->next_sibling = next;
    carom_edit_extras(actors, child)->previous_sibling = CAROM_NO_SLOT;
    if (next != CAROM_NO_SLOT) carom_edit_extras(actors, next)->previous_sibling = child;
    carom_edit_extras(actors, parent)->first_child = child;
    carom_edit_body(actors, parent)->flags |= CAROM_IS_PARENT;
    set_root(actors, child, carom_root_of(actors, parent));
}

void carom_family_detach(carom_actors *actors, uint32_t child) {
    uint32_t parent = carom_edit_extras(actors, child)->parent.index;
    uint32_t next = carom_edit_extras(actors, child)->next_sibling;
    uint32_t previous = carom_edit_extras(actors, child)->previous_sibling;
    if (next != CAROM_NO_SLOT) carom_edit_extras(actors, next)->previous_sibling = previous;
    if (previous != CAROM_NO_SLOT)
        carom_edit_extras(actors, previous)->next_sibling = next;
    else
        carom_edit_extras(actors, parent)->first_child = next;
    carom_set_flag(carom_edit_body(actors, parent), CAROM_IS_PARENT,
                   carom_edit_extras(actors, parent)->first_child != CAROM_NO_SLOT);
    set_root(actors, child, child);
}

static carom_vec mirrors_of(carom_vec scale) {
    double x = scale.x < 0 ? -1 : 1;
    double y = scale.y < 0 ? -1 : 1;
    double z = scale.z < 0 ? -1 : 1;
    return (carom_vec){y * z, x * z, x * y};
}

/// The rotation as it looks in the mirrors of a negative scale.
static carom_quat mirrored(carom_quat q, carom_vec scale) {
    carom_vec signs = mirrors_of(scale);
    return (carom_quat){q.x * signs.x, q.y * signs.y, q.z * signs.z, q.w};
}

carom_parent_frame carom_parent_frame_of(const carom_transform *parent) {
    return (carom_parent_frame){*parent, carom_mat_from(parent->rotation, parent->scale),
                                mirrors_of(parent->scale)};
}

carom_transform carom_transform_under(const carom_transform *parent, const carom_transform *local) {
    carom_parent_frame frame = carom_parent_frame_of(parent);
    return carom_transform_in(&frame, local);
}

carom_transform carom_transform_within(const carom_transform *parent,
                                       const carom_transform *placed) {
    carom_quat turn = carom_quat_multiply(carom_quat_inverse(parent->rotation), placed->rotation);
    return (carom_transform){carom_transform_to_local(parent, placed->position),
                             mirrored(turn, parent->scale),
                             {placed->scale.x / parent->scale.x, placed->scale.y / parent->scale.y,
                              placed->scale.z / parent->scale.z}};
}

carom_vec carom_spin_under(const carom_transform *parent, carom_vec spin) {
    carom_quat axis = mirrored((carom_quat){spin.x, spin.y, spin.z, 0}, parent->scale);
    return carom_quat_rotate(parent->rotation, (carom_vec){axis.x, axis.y, axis.z});
}
