#include "sandbox/limits/lua_memory.h"
#include <lauxlib.h>
#include <string.h>

typedef union {
    uint64_t serial; ///< An object's.
    bool is_buffer;  ///< Any other block's.
    LUAI_MAXALIGN;
} header;

// Lua's stack cannot be read while it is being moved, and no stack is as large as this.
static const size_t beyond_any_stack = (size_t)(LUAI_MAXSTACK + 1000) * 2 * sizeof(lua_Number);

enum { MOST_BALLAST = 1 << 20 };

#ifdef CAROM_SANITIZED
static const size_t largest_small = 0; // A sanitizer cannot see into a slab.
#else
static const size_t largest_small = CAROM_SLAB_LARGEST;
#endif

_Static_assert(_Alignof(header) <= CAROM_SLAB_GRAIN, "a small block is aligned as Lua needs");

/// Here and below, sizes include the header.
static header *take(carom_lua_memory *memory, size_t size) {
    if (size <= largest_small) return carom_slabs_take(&memory->slabs, size);
    return carom_regions_take(&memory->slabs.regions, size, 0);
}

static void give_back(carom_lua_memory *memory, header *block, size_t size) {
    if (size <= largest_small)
        carom_slabs_give_back(&memory->slabs, block);
    else
        carom_regions_give_back(block);
}

static header *move(carom_lua_memory *memory, header *block, size_t old_size, size_t size) {
    if (old_size > largest_small && size > largest_small)
        return carom_regions_resize(&memory->slabs.regions, block, size);
    header *moved = take(memory, size);
    if (!moved) return NULL;
    memcpy(moved, block, size < old_size ? size : old_size);
    give_back(memory, block, old_size);
    return moved;
}

static bool is_object(size_t type) {
    return type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TUSERDATA ||
           type == LUA_TTHREAD;
}

/// When a request is refused, Lua collects garbage and asks again; but not for the buffer in which
/// its library builds a long string. So that may pass the limit, by as much as could still become a
/// string within it. Such a buffer is asked for just after the userdata that holds it.
static bool is_buffer(const carom_lua_memory *memory, const void *block, size_t type) {
    if (block) return ((const header *)block - 1)->is_buffer; // Lua never resizes an object.
    return type == 0 && memory->newest_size && memory->newest_size == memory->buffer_holder_size;
}

static bool fits(const carom_lua_memory *memory, size_t more, size_t grace) {
    size_t needed = memory->used + more;
    return needed >= more && (needed <= memory->limit || needed - memory->limit <= grace);
}

/// A `lua_Alloc`. For a new block, `old_size` is the type of what it will hold.
static void *resize(void *context, void *block, size_t old_size, size_t size) {
    carom_lua_memory *memory = context;
    size_t held = block ? old_size : 0;
    bool buffer = size > 0 && is_buffer(memory, block, old_size);
    if (size > held && !fits(memory, size - held, buffer && size <= memory->limit / 2 ? size : 0)) {
        memory->refused = true;
        if (memory->refusing && (!block || size > beyond_any_stack))
            memory->refusing(memory->context);
        return NULL;
    }
    header *start = NULL;
    memory->allocating = true;
    if (block && size == 0)
        give_back(memory, (header *)block - 1, sizeof(header) + held);
    else if (block)
        start = move(memory, (header *)block - 1, sizeof(header) + held, sizeof(header) + size);
    else if (size > 0)
        start = take(memory, sizeof(header) + size);
    memory->allocating = false;
    if (start || size == 0) memory->used += size - held;
    if (!start) return NULL;
    if (!block && is_object(old_size)) {
        start->serial = ++memory->serial;
        memory->newest = (const char *)(start + 1);
        memory->newest_size = old_size == LUA_TUSERDATA ? size : 0;
    } else {
        start->is_buffer = buffer;
        if (buffer) memory->newest_size = 0;
    }
    return start + 1;
}

/// Lua keeps the layout of its objects to itself, so measure one of each.
static int measure_layout(lua_State *L) {
    carom_lua_memory *memory = carom_lua_memory_of(L);
    const char *thread = (const char *)lua_newthread(L);
    memory->thread_offset = thread - memory->newest;
    for (int values = 0; values < 3; values++) {
        const char *userdata = lua_newuserdatauv(L, 1, values);
        memory->userdata_offset[values] = userdata - memory->newest;
    }
    for (int turn = 0; turn < 2; turn++) { // The first also makes the holders' metatable.
        luaL_Buffer buffer;
        luaL_buffinitsize(L, &buffer, 2 * (size_t)LUAL_BUFFERSIZE);
        if (turn == 1) memory->buffer_holder_size = memory->newest_size;
        luaL_pushresult(&buffer);
    }
    return 0;
}

/// Lua collects whenever its memory has doubled, which for a small script is all the time. A block
/// that it counts, and that nobody touches or is charged for, puts each collection off by its size.
static int add_ballast(lua_State *L) {
    carom_lua_memory *memory = carom_lua_memory_of(L);
    size_t size = memory->limit / 64 < MOST_BALLAST ? memory->limit / 64 : MOST_BALLAST;
    const char *unused = lua_newuserdatauv(L, size, 0);
    header *start = (header *)memory->newest - 1;
    if (size > largest_small) carom_regions_save_only(start, (size_t)(unused - (char *)start));
    lua_rawsetp(L, LUA_REGISTRYINDEX, memory);
    memory->ballast = size;
    memory->used -= size;
    return 0;
}

void carom_lua_memory_drop_ballast(lua_State *L) {
    carom_lua_memory *memory = carom_lua_memory_of(L);
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, memory);
    memory->used += memory->ballast;
    memory->ballast = 0;
    lua_gc(L, LUA_GCCOLLECT);
}

static bool attempt(lua_State *L, lua_CFunction function) {
    lua_pushcfunction(L, function);
    return lua_pcall(L, 0, 0, 0) == LUA_OK;
}

lua_State *carom_lua_memory_new_state(carom_lua_memory *memory) {
    lua_State *L = lua_newstate(resize, memory);
    if (!L) {
        carom_slabs_free(&memory->slabs);
        return NULL;
    }
    if (attempt(L, measure_layout) && attempt(L, add_ballast)) return L;
    carom_lua_memory_close_state(L);
    return NULL;
}

void carom_lua_memory_close_state(lua_State *L) {
    carom_lua_memory *memory = carom_lua_memory_of(L);
    memory->refusing = NULL;
    memory->used += memory->ballast;
    lua_close(L);
    carom_slabs_free(&memory->slabs);
}

bool carom_lua_memory_save(carom_lua_memory *memory, const carom_allocator *allocator,
                           carom_lua_image *image) {
    carom_slabs_free(&memory->slabs);
    *image = (carom_lua_image){*memory, carom_regions_save(&memory->slabs.regions, allocator)};
    return image->blocks != NULL;
}

void carom_lua_memory_restore(carom_lua_memory *memory, const carom_lua_image *image) {
    carom_regions now = memory->slabs.regions;
    *memory = image->memory;
    memory->slabs.regions = now;
    carom_regions_restore(&memory->slabs.regions, image->blocks);
}

carom_lua_memory *carom_lua_memory_of(lua_State *L) {
    void *memory = NULL;
    lua_getallocf(L, &memory);
    return memory;
}

static ptrdiff_t userdata_offset(lua_State *L, int index) {
    const ptrdiff_t *offsets = carom_lua_memory_of(L)->userdata_offset;
    int values = 0;
    for (; lua_getiuservalue(L, index, values + 1) != LUA_TNONE; values++) lua_pop(L, 1);
    lua_pop(L, 1);
    return values == 0 ? offsets[0] : offsets[1] + (values - 1) * (offsets[2] - offsets[1]);
}

uint64_t carom_lua_memory_serial(lua_State *L, int index) {
    const char *block = lua_topointer(L, index);
    int type = lua_type(L, index);
    if (!is_object((size_t)type)) return 0;
    if (type == LUA_TTHREAD) block -= carom_lua_memory_of(L)->thread_offset;
    if (type == LUA_TUSERDATA) block -= userdata_offset(L, index);
    if (lua_iscfunction(L, index)) {
        if (!lua_getupvalue(L, index, 1)) return 0;
        lua_pop(L, 1);
    }
    return ((const header *)block - 1)->serial;
}
