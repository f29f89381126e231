#include "viewer/scene/recent.h"
#include <string.h>

#define BUSY_TICK 8 ///< With more events than this, only those of the selected actors flash.
#define FLASH_TICKS 30

static bool is_selected(const carom_recent *recent, uint64_t id) {
    return id && (id == recent->wish.selected[0] || id == recent->wish.selected[1]);
}

static carom_trail *trail_of(carom_recent *recent, uint64_t id) {
    for (size_t i = 0; i < recent->trails.count; i++)
        if (recent->trails.items[i].id == id) return &recent->trails.items[i];
    if (!CAROM_APPEND(NULL, &recent->trails, (carom_trail){.id = id})) return NULL;
    return &recent->trails.items[recent->trails.count - 1];
}

static void extend(carom_recent *recent, const carom_frame_actor *actor, uint64_t tick) {
    carom_trail *trail = actor ? trail_of(recent, actor->motion.id) : NULL;
    if (!trail) return;
    const carom_frame_motion *motion = &actor->motion;
    for (size_t i = 0; i < motion->bends.count; i++)
        (void)CAROM_APPEND(NULL, &trail->points, (carom_trail_point){tick, motion->bends.items[i]});
    (void)CAROM_APPEND(NULL, &trail->points, (carom_trail_point){tick, motion->position});
}

/// An actor that collides with nothing leaves none, nor does a child: its parent's will do.
static bool leaves_trail(const carom_frame_actor *actor) {
    return actor->type == CAROM_DYNAMIC && actor->visible && !actor->parent &&
           (actor->collision.block | actor->collision.overlap);
}

static void take_trails(carom_recent *recent, const carom_frame *frame) {
    size_t dynamic = 0, count = recent->wish.crowded ? 0 : frame->actors.count;
    for (size_t i = 0; i < count; i++) dynamic += leaves_trail(&frame->actors.items[i]);
    for (size_t i = 0; dynamic <= CAROM_MOST_TRAILS && i < count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (leaves_trail(actor) && !is_selected(recent, actor->motion.id))
            extend(recent, actor, frame->tick);
    }
    for (int i = 0; i < 2; i++)
        extend(recent, carom_frame_find(frame, recent->wish.selected[i]), frame->tick);
    const carom_frame_actor *followed = carom_frame_find(frame, recent->wish.followed);
    if (followed && leaves_trail(followed) && !is_selected(recent, followed->motion.id) &&
        (recent->wish.crowded || dynamic > CAROM_MOST_TRAILS))
        extend(recent, followed, frame->tick);
}

/// An end or an arrival has no point of its own, so it flashes at the actor that moved.
static bool place_of(const carom_frame *frame, const carom_frame_event *event, carom_vec *point) {
    *point = event->point;
    if (event->kind != CAROM_EVENT_OVERLAP_END && event->kind != CAROM_EVENT_ARRIVE) return true;
    const carom_frame_actor *actor = carom_frame_find(frame, event->a);
    const carom_frame_actor *other = carom_frame_find(frame, event->b);
    if (!actor || (other && actor->type == CAROM_STATIC)) actor = other;
    if (!actor) return false;
    // It has flown on since the moment of the event.
    *point =
        carom_add_scaled(actor->motion.position, actor->motion.velocity, event->time - frame->time);
    return true;
}

static void take_flashes(carom_recent *recent, const carom_frame *frame) {
    for (size_t i = 0; i < frame->events.count; i++) {
        const carom_frame_event *event = &frame->events.items[i];
        carom_flash flash = {event->kind, frame->time, .a = event->a, .b = event->b};
        bool wanted = frame->events.count <= BUSY_TICK || is_selected(recent, event->a) ||
                      is_selected(recent, event->b);
        if (wanted && place_of(frame, event, &flash.point))
            (void)CAROM_APPEND(NULL, &recent->flashes, flash);
    }
}

static void forget_old(carom_recent *recent, uint64_t first_tick, double first_time) {
    size_t kept = 0;
    for (size_t i = 0; i < recent->trails.count; i++) {
        carom_trail trail = recent->trails.items[i];
        size_t old = 0;
        while (old < trail.points.count && trail.points.items[old].tick < first_tick) old++;
        if (old == trail.points.count) {
            CAROM_RELEASE(NULL, &trail.points);
            continue;
        }
        CAROM_DROP_FIRST(&trail.points, old);
        recent->trails.items[kept++] = trail;
    }
    recent->trails.count = kept;

    kept = 0;
    for (size_t i = 0; i < recent->flashes.count; i++)
        if (recent->flashes.items[i].time > first_time)
            recent->flashes.items[kept++] = recent->flashes.items[i];
    recent->flashes.count = kept;
}

void carom_recent_take(carom_recent *recent, const carom_frame *frame) {
    take_trails(recent, frame);
    take_flashes(recent, frame);
}

void carom_recent_update(carom_recent *recent, carom_history *history, carom_recent_wish wish) {
    carom_history_summary held = carom_history_summarize(history);
    bool light = wish.crowded && !wish.selected[0] && !wish.followed && !wish.whole;
    if (light) wish.span = FLASH_TICKS;
    uint64_t first = wish.tick > held.first + wish.span ? wish.tick - wish.span : held.first;
    if (wish.tick > held.last) wish.tick = held.last;

    const carom_recent_wish *had = &recent->wish;
    if (had->span != wish.span || had->crowded != wish.crowded || had->followed != wish.followed ||
        memcmp(had->selected, wish.selected, sizeof wish.selected) != 0)
        carom_recent_clear(recent);
    bool continues =
        recent->frame && had->tick <= wish.tick && had->tick >= first && recent->first <= first;
    uint64_t next = continues ? had->tick + 1 : first;
    if (!continues) forget_old(recent, UINT64_MAX, INFINITY);
    if (!recent->cursor)
        recent->cursor = light ? carom_cursor_create_light(history) : carom_cursor_create(history);
    recent->wish = wish;
    recent->first = first;
    if (!continues) recent->frame = NULL;

    for (; recent->cursor && !held.empty && next <= wish.tick; next++) {
        if (carom_cursor_seek(recent->cursor, next, &recent->frame, NULL) != CAROM_OK) {
            recent->frame = NULL;
            return;
        }
        carom_recent_take(recent, recent->frame);
    }
    if (recent->frame) forget_old(recent, first, recent->frame->time - CAROM_FLASH_SECONDS);
}

void carom_recent_look_back(carom_recent *recent, carom_history *history, uint64_t tick) {
    recent->before = NULL;
    if (tick > 0 && !recent->lagging) recent->lagging = carom_cursor_create(history);
    if (tick > 0 && recent->lagging)
        carom_cursor_seek(recent->lagging, tick - 1, &recent->before, NULL);
}

void carom_recent_clear(carom_recent *recent) {
    forget_old(recent, UINT64_MAX, INFINITY);
    CAROM_RELEASE(NULL, &recent->trails);
    CAROM_RELEASE(NULL, &recent->flashes);
    carom_cursor_destroy(recent->cursor);
    carom_cursor_destroy(recent->lagging);
    *recent = (carom_recent){0};
}
