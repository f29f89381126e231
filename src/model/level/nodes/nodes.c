// Which nodes make up each actor, and where it stands.
#include "model/level/nodes/assembly.h"

typedef struct {
    carom_role role; ///< It neither collides nor is drawn, unless the node has triangles.
    char *name;      ///< Less its tag.
    bool marks;      ///< It is a place and nothing more.
    /// The nodes of the actor that it leads, as a list: CAROM_NO_INDEX ends it.
    uint32_t first, last, next;
} entry;

typedef struct {
    carom_level_draft *draft;
    const carom_scene_node *nodes;
    entry *entries;
    uint32_t count;
    bool has_physics, has_looks;
    carom_assembly assembly;
    carom_table owners; ///< By name, and by parent and name.
    carom_buffer key;
    carom_members drawn, solid;
} grouping;

static bool has_triangles(const grouping *g, uint32_t piece) {
    return piece != CAROM_NO_INDEX && g->assembly.pieces[piece].triangle_count > 0;
}

static carom_status judge(grouping *g, uint32_t index) {
    const carom_scene_node *node = &g->nodes[index];
    carom_role role = carom_role_of(carom_word_of(node->name), carom_word_of(node->mesh_name));
    bool kept = role.drawn || role.collides, filled = kept && has_triangles(g, node->piece);
    if (g->has_physics) {
        role.drawn = kept, role.collides = role.prefixed = false;
    } else if (!role.collides) {
        role.collides = kept;
        role.volume = CAROM_VOLUME_MESH;
    }
    role.drawn &= filled, role.collides &= filled, role.prefixed &= filled;
    g->has_looks |= role.drawn;
    bool marks = kept && !filled && !node->has_collider && !node->placeless;
    g->entries[index] =
        (entry){role, carom_role_name(role), marks, CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_INDEX};
    if (node->parent != CAROM_NO_INDEX) g->entries[node->parent].marks = false;
    return g->entries[index].name ? CAROM_OK : CAROM_NO_MEMORY;
}

/// The key of a name among the children of `parent`, or anywhere if that is the count of nodes.
static carom_word owner_key(grouping *g, uint32_t parent, carom_word name, carom_word suffix) {
    carom_buffer_clear(&g->key);
    carom_buffer_add_bytes(&g->key, &parent, sizeof parent);
    carom_buffer_add_bytes(&g->key, name.start, name.length);
    carom_buffer_add_bytes(&g->key, suffix.start, suffix.length);
    return (carom_word){carom_buffer_string(&g->key), g->key.length};
}

static carom_status offer_as_owner(grouping *g, uint32_t index, carom_word name) {
    const uint32_t scopes[] = {g->nodes[index].parent, g->count};
    for (size_t i = 0; i < CAROM_COUNT_OF(scopes); i++)
        CAROM_TRY(carom_table_set(&g->owners, owner_key(g, scopes[i], name, CAROM_NO_NAME), index));
    return g->key.failed ? CAROM_NO_MEMORY : CAROM_OK;
}

/// Splits off digits that end a name, with the `mark` before them.
static carom_word take_number(carom_word *name, char mark) {
    size_t at = name->length;
    while (at > 0 && name->start[at - 1] >= '0' && name->start[at - 1] <= '9') at--;
    if (at == name->length || at < 2 || name->start[at - 1] != mark) return CAROM_NO_NAME;
    carom_word number = {name->start + at - 1, name->length - at + 1};
    name->length = at - 1;
    return number;
}

/// `UCX_Crate_01.002` is for `Crate_01.002`, `Crate.002`, `Crate_01` or `Crate`: the first that its
/// parent or a sibling is named, or else any node. With none, it starts an actor named `Crate`.
static carom_status find_owner(grouping *g, uint32_t index, uint32_t *owner) {
    carom_word numbered = g->entries[index].role.stem, copy = take_number(&numbered, '.');
    carom_word plain = numbered;
    take_number(&plain, '_');
    const carom_word names[][2] = {
        {numbered, copy}, {plain, copy}, {numbered, CAROM_NO_NAME}, {plain, CAROM_NO_NAME}};
    uint32_t parent = g->nodes[index].parent;
    const uint32_t scopes[] = {parent, g->count};
    for (size_t i = 0; i < CAROM_COUNT_OF(names) && parent != CAROM_NO_INDEX; i++) {
        carom_word key = owner_key(g, parent, names[i][0], names[i][1]);
        *owner = parent;
        if (!g->entries[parent].role.prefixed && key.length >= sizeof parent &&
            strcmp(key.start + sizeof parent, g->entries[parent].name) == 0)
            return CAROM_OK;
    }
    for (size_t i = 0; i < CAROM_COUNT_OF(names) * CAROM_COUNT_OF(scopes); i++) {
        size_t found = carom_table_find(
            &g->owners, owner_key(g, scopes[i % 2], names[i / 2][0], names[i / 2][1]));
        *owner = (uint32_t)found;
        if (found != CAROM_ABSENT) return CAROM_OK;
    }
    *owner = index;
    return offer_as_owner(g, index, plain);
}

/// Maya writes `g Crate props` for a mesh in a group, so any of the words may be the mesh's name.
static carom_status offer_words(grouping *g, uint32_t index) {
    const char *at = g->entries[index].name;
    for (size_t length = 0; *(at += strspn(at, " \t")); at += length) {
        length = strcspn(at, " \t");
        CAROM_TRY(offer_as_owner(g, index, (carom_word){at, length}));
    }
    return CAROM_OK;
}

static carom_status group(grouping *g) {
    for (uint32_t i = 0; i < g->count; i++)
        if (g->nodes[i].is_group && !g->entries[i].role.prefixed) CAROM_TRY(offer_words(g, i));
    // Of equal names, the last before a collider is its owner, or else the first after it.
    for (uint32_t i = g->count; i-- > 0;)
        if (!g->entries[i].role.prefixed)
            CAROM_TRY(offer_as_owner(g, i, carom_word_of(g->entries[i].name)));
    for (uint32_t i = 0; i < g->count; i++) {
        const carom_scene_node *node = &g->nodes[i];
        carom_role role = g->entries[i].role;
        uint32_t lead = g->has_physics && node->body != CAROM_NO_INDEX ? node->body : i;
        CAROM_TRY(role.prefixed ? find_owner(g, i, &lead)
                                : offer_as_owner(g, i, carom_word_of(g->entries[i].name)));
        if (!role.drawn && !role.collides && !node->has_collider) continue;
        entry *list = &g->entries[lead];
        *(list->first == CAROM_NO_INDEX ? &list->first : &g->entries[list->last].next) = i;
        list->last = i;
    }
    return CAROM_OK;
}

/// A node's transform between two spaces that both have carom's units and axes, as its piece does.
static carom_affine world_of(const grouping *g, uint32_t index) {
    carom_affine placement = {g->draft->scene->placement, CAROM_VEC_ZERO};
    carom_affine back = carom_affine_inverse(&placement);
    carom_affine inner = carom_affine_compose(&g->nodes[index].world, &back);
    return carom_affine_compose(&placement, &inner);
}

/// Lists the members of an actor, in world space. Sets `round` if one is.
static carom_status list_members(grouping *g, uint32_t lead, bool *round) {
    bool replaced = false;
    for (uint32_t i = g->entries[lead].first; i != CAROM_NO_INDEX; i = g->entries[i].next)
        replaced |= g->entries[i].role.prefixed;
    g->drawn.count = g->solid.count = 0;
    for (uint32_t i = g->entries[lead].first; i != CAROM_NO_INDEX; i = g->entries[i].next) {
        const carom_scene_node *node = &g->nodes[i];
        const entry *about = &g->entries[i];
        carom_member member = {{about->role.volume, node->piece, CAROM_VEC_ZERO},
                               world_of(g, i),
                               about->name[0] ? about->name : NULL};
        if (about->role.drawn && !CAROM_APPEND(NULL, &g->drawn, member)) return CAROM_NO_MEMORY;
        if (node->has_collider) member.what = node->collider;
        bool collides =
            node->has_collider
                ? member.what.piece == CAROM_NO_INDEX || has_triangles(g, member.what.piece)
                : about->role.collides && about->role.prefixed == replaced;
        if (!collides) continue;
        *round |=
            member.what.volume == CAROM_VOLUME_SPHERE || member.what.volume == CAROM_VOLUME_CAPSULE;
        if (!CAROM_APPEND(NULL, &g->solid, member)) return CAROM_NO_MEMORY;
    }
    // A lone collider's name says nothing more than the actor's, and instances would differ by it.
    if (g->solid.count == 1 && !replaced) g->solid.items[0].name = NULL;
    return CAROM_OK;
}

/// As much of the lead node's transform as an actor can hold. The rest goes into its members.
static carom_transform place_actor(grouping *g, uint32_t lead, bool round) {
    carom_affine world = world_of(g, lead);
    carom_transform at;
    bool exact = carom_affine_split(&world, &at);
    if (round && !carom_equal(at.scale, carom_splat(fabs(at.scale.x)))) {
        at.scale = carom_splat(1);
        exact = false;
    }
    const carom_members *placed = g->drawn.count > 0 ? &g->drawn : &g->solid;
    if (g->nodes[lead].placeless && placed->count > 0 &&
        placed->items[0].what.piece != CAROM_NO_INDEX) {
        at.position = carom_bounds_center(g->assembly.pieces[placed->items[0].what.piece].bounds);
        exact = false;
    }
    carom_affine frame = exact ? world : carom_affine_from(at.position, at.rotation, at.scale);
    carom_affine inward = carom_affine_inverse(&frame);
    carom_members *lists[] = {&g->drawn, &g->solid};
    for (size_t i = 0; i < CAROM_COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i]->count; k++) {
            carom_affine *place = &lists[i]->items[k].place;
            bool same = carom_equal(place->offset, frame.offset) &&
                        carom_equal(place->linear.x, frame.linear.x) &&
                        carom_equal(place->linear.y, frame.linear.y) &&
                        carom_equal(place->linear.z, frame.linear.z);
            *place = same ? CAROM_AFFINE_IDENTITY : carom_affine_compose(&inward, place);
        }
    }
    return at;
}

static carom_status add_actor(grouping *g, uint32_t lead) {
    const carom_scene_node *node = &g->nodes[lead];
    bool round = false, marker = g->entries[lead].first == CAROM_NO_INDEX;
    g->draft->scene->input.line = node->line;
    CAROM_TRY(list_members(g, lead, &round));
    carom_word name = carom_word_of(g->entries[lead].name);
    if (g->entries[lead].role.prefixed) take_number(&name, '.'), take_number(&name, '_');
    const char *class_name = json_string_value(json_object_get(node->data, "classname"));
    carom_buffer_clear(&g->key);
    carom_buffer_add_bytes(&g->key, name.start, name.length);
    if (g->key.failed) return CAROM_NO_MEMORY;
    carom_level_actor actor = {
        .name = g->key.length > 0 ? g->key.bytes
                : marker          ? "marker"
                                  : "mesh",
        .class_name =
            class_name ? class_name : json_string_value(json_object_get(node->data, "class")),
        .parent = node->parent != CAROM_NO_INDEX ? g->entries[node->parent].name : NULL,
        .transform = place_actor(g, lead, round),
        .collision = node->trigger ? CAROM_OVERLAP : CAROM_BLOCK,
        .data = node->data};
    if (g->drawn.count > 0)
        CAROM_TRY(carom_assemble_model(&g->assembly, g->drawn.items, g->drawn.count, &actor.model));
    if (g->solid.count > 0)
        CAROM_TRY(carom_assemble_shape(&g->assembly, g->solid.items, g->solid.count, &actor));
    if (actor.model && !actor.shape) actor.collision = CAROM_IGNORE;
    actor.hidden = actor.shape && !actor.model && !node->trigger && g->has_looks;
    return carom_level_add(g->draft, actor);
}

static carom_status convert(grouping *g) {
    CAROM_TRY(carom_assembly_open(&g->assembly, g->draft));
    if (!g->entries) return CAROM_NO_MEMORY;
    for (uint32_t i = 0; i < g->count; i++) g->has_physics |= g->nodes[i].has_collider;
    for (uint32_t i = 0; i < g->count; i++) CAROM_TRY(judge(g, i));
    CAROM_TRY(group(g));
    for (uint32_t i = 0; i < g->count; i++)
        if (g->entries[i].first != CAROM_NO_INDEX || g->entries[i].marks)
            CAROM_TRY(add_actor(g, i));
    return CAROM_OK;
}

carom_status carom_nodes_to_actors(carom_level_draft *draft) {
    const carom_node_tree *tree = draft->scene->tree;
    grouping g = {draft, tree->nodes.items,
                  carom_allocate(NULL, tree->nodes.count, sizeof *g.entries),
                  .count = (uint32_t)tree->nodes.count};
    carom_status status = convert(&g);
    for (uint32_t i = 0; g.entries && i < g.count; i++) carom_free(NULL, g.entries[i].name);
    carom_free(NULL, g.entries);
    carom_assembly_close(&g.assembly);
    carom_table_free(&g.owners);
    carom_buffer_free(&g.key);
    CAROM_RELEASE(NULL, &g.drawn);
    CAROM_RELEASE(NULL, &g.solid);
    return status;
}
