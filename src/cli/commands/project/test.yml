# Runs the tests on GitHub Actions, in four shares at once.
# Set the repository variable CAROM_GIT_URL to where carom's source is kept.
name: test
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Build carom without its viewer
        working-directory: ${{ runner.temp }}
        env:
          CAROM_GIT_URL: ${{ vars.CAROM_GIT_URL }}
        run: |
          if [ -z "$CAROM_GIT_URL" ]; then
            echo "::error::Set the repository variable CAROM_GIT_URL to the Git URL of carom's" \
              "source, under Settings > Secrets and variables > Actions > Variables."
            exit 1
          fi
          sudo apt-get update
          sudo apt-get install -y cmake g++ pkg-config liblua5.4-dev libassimp-dev libstb-dev \
            libzstd-dev libjansson-dev libdraco-dev libmeshoptimizer-dev libexpat1-dev zlib1g-dev
          git clone --depth 1 "$CAROM_GIT_URL" carom
          cmake -S carom -B carom/build -DCAROM_VIEWER=OFF -DCAROM_TESTS=OFF
          cmake --build carom/build --parallel 4
          sudo cmake --install carom/build
      - run: carom test --shard ${{ matrix.shard }}/4 --junit results.xml --out failures
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failures-${{ matrix.shard }}
          path: |
            results.xml
            failures
