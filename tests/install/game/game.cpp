// A game outside the checkout: a hero runs along a row of coins, steered by a distant player.
//
// Usage: game RECORDING DELAY. Each input comes DELAY ticks late. Meanwhile the game guesses that
// it has not changed, and when it has, goes back and plays those ticks again.
#include <carom/carom.h>
#include <carom/record.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr unsigned ticks = 240;
carom_error error;

void check(carom_status status) {
    if (status == CAROM_OK) return;
    std::fprintf(stderr, "game: %s\n", error.message);
    std::exit(EXIT_FAILURE);
}

/// Turns back just short of a coin, which a late game therefore takes and must then restore.
double true_input(unsigned tick) {
    return tick >= 50 && tick < 80 ? -1 : 1;
}

struct State {
    carom_world *world = nullptr;
    int score = 0;
    double input = 1; ///< That of the tick which followed.
};

struct Game {
    State now;
    carom_actor hero = {};
    carom_recording *recording = nullptr;
    std::string data;

    carom_actor spawn(carom_actor_def def, const char *name, carom_vec position) const {
        carom_actor actor = {};
        def.position = position;
        def.user = const_cast<char *>(name);
        check(carom_actor_spawn(now.world, &def, &actor, &error));
        return actor;
    }

    void build() {
        check(carom_world_create(nullptr, &now.world, &error));
        carom_actor_def floor = carom_actor_def_default(), coin = floor, body = floor;
        check(carom_shape_box(nullptr, {{-3, -1, -2}, {18, 0, 2}}, &floor.shape, &error));
        check(carom_shape_sphere(nullptr, 0.3, &coin.shape, &error));
        check(carom_shape_capsule(nullptr, 0.4, 1.8, &body.shape, &error));
        spawn(floor, "floor", CAROM_VEC_ZERO);
        coin.collision = {0, UINT64_MAX};
        for (int i = 1; i <= 5; i++) spawn(coin, "coin", {2.5 * i, 1, 0});
        body.type = CAROM_DYNAMIC;
        body.movement = CAROM_WALK;
        body.acceleration.y = -20;
        hero = spawn(body, "hero", {0, 1, 0});
        for (const carom_actor_def &def : {floor, coin, body}) carom_shape_release(def.shape);
    }

    void step(double input) {
        carom_actor_def def;
        carom_actor_get(now.world, hero, &def);
        def.velocity.x = 5 * input;
        check(carom_actor_set(now.world, hero, &def, CAROM_FIELD_VELOCITY, &error));
        check(carom_world_step(now.world, &error));
        for (carom_event event; carom_world_next_event(now.world, &event);) {
            carom_recording_event(recording, &event);
            if (event.kind != CAROM_EVENT_OVERLAP_BEGIN) continue;
            carom_actor_destroy(now.world, event.a);
            now.score++;
        }
        carom_actor_get(now.world, hero, &def);
        carom_recording_arrow(recording, def.position,
                              carom_add_scaled(def.position, def.velocity, 0.4), 0xff4040ff);
        carom_recording_plot(recording, "score", now.score);
        check(carom_recording_capture(recording, &error));
    }

    static void describe(void *context, carom_actor actor, carom_appearance *appearance) {
        Game &game = *static_cast<Game *>(context);
        appearance->name = static_cast<const char *>(carom_actor_user(game.now.world, actor));
        if (std::strcmp(appearance->name, "coin") == 0) appearance->color = 0xffd700ff;
        if (!carom_actor_equal(actor, game.hero)) return;
        game.data = "score = " + std::to_string(game.now.score);
        appearance->data = game.data.c_str();
    }
};

void copy(State &to, const State &from) {
    check(carom_world_copy(to.world, from.world, &error));
    to.score = from.score;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 3 || std::strcmp(carom_version(), CAROM_VERSION) != 0) return EXIT_FAILURE;
    const auto delay = static_cast<unsigned>(std::strtoul(argv[2], nullptr, 10));
    Game game;
    game.build();
    carom_recording_def def = carom_recording_def_default(argv[1]);
    def.title = "coin run";
    def.describe = Game::describe;
    def.context = &game;
    check(carom_recording_create(&def, game.now.world, &game.recording, &error));
    check(carom_recording_capture(game.recording, &error));

    std::vector<State> saved(delay + 1); // As it was before each of the latest ticks.
    for (State &state : saved) check(carom_world_create(nullptr, &state.world, &error));
    unsigned rollbacks = 0;
    for (unsigned tick = 0; tick < ticks; tick++) {
        const unsigned heard = tick > delay ? tick - delay : 0;
        const bool wrong = heard < tick && saved[heard % saved.size()].input != true_input(heard);
        if (wrong) copy(game.now, saved[heard % saved.size()]);
        rollbacks += wrong;
        for (unsigned again = wrong ? heard : tick; again <= tick; again++) {
            State &before = saved[again % saved.size()];
            copy(before, game.now);
            before.input = true_input(heard);
            game.step(before.input);
        }
    }
    check(carom_recording_close(game.recording, &error));
    std::printf("score %d, after %u rollbacks\n", game.now.score, rollbacks);
    for (const State &state : saved) carom_world_destroy(state.world);
    carom_world_destroy(game.now.world);
}
