version: "2"

run:
  timeout: 10m
  tests: true
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    gocyclo:
      min-complexity: 20
    depguard:
      rules:
        sim:
          files: ["**/sim/**"]
          deny:
            - { pkg: github.com/backtrack-game/backtrack/p2p, desc: the rules know nothing of the network }
            - { pkg: github.com/backtrack-game/backtrack/client, desc: client imports sim and not the reverse }
            - { pkg: github.com/backtrack-game/backtrack/tools, desc: tools is on top }
        duel:
          files: ["**/sim/duel/**", "!$test"]
          deny:
            - { pkg: github.com/backtrack-game/backtrack/sim/classic, desc: what two sets of rules share is in sim }
        classic:
          files: ["**/sim/classic/**"]
          deny:
            - { pkg: github.com/backtrack-game/backtrack/sim/duel, desc: what two sets of rules share is in sim }
        p2p:
          files: ["**/p2p/**"]
          deny:
            - { pkg: github.com/backtrack-game/backtrack/sim, desc: the netcode is generic over the game }
            - { pkg: github.com/backtrack-game/backtrack/client, desc: client imports p2p and not the reverse }
            - { pkg: github.com/backtrack-game/backtrack/tools, desc: tools is on top }
        seat-parts:
          files: ["**/p2p/internal/seat/**", "**/p2p/internal/traverse/reach/**", "!**/p2p/internal/seat/store/**"]
          deny:
            - { pkg: github.com/backtrack-game/backtrack/p2p$, desc: a part returns values and never calls the seat }
            - { pkg: github.com/backtrack-game/backtrack/p2p/internal/seat, desc: only the seat calls its parts }
            - { pkg: github.com/backtrack-game/backtrack/p2p/udp, desc: a state machine owns no socket }
            - { pkg: sync, desc: a state machine has no goroutines }
        client:
          files: ["**/client/**"]
          deny:
            - { pkg: github.com/backtrack-game/backtrack/tools, desc: tools is on top }
        sdl:
          files: ["$all", "!**/client/internal/window/**", "!**/docs/examples/pucks/*.go"]
          deny:
            - { pkg: github.com/veandco/go-sdl2, desc: only client/internal/window imports SDL }
        deterministic:
          files: ["**/sim/*.go", "**/sim/fixed/*.go", "**/sim/maze/*.go", "**/sim/classic/*.go", "**/sim/duel/*.go", "**/sim/internal/flat/*.go", "!$test"]
          deny:
            - { pkg: time, desc: the simulation has no clock }
            - { pkg: math$, desc: the simulation has no floats }
            - { pkg: math/rand, desc: randomness lives in the state }
            - { pkg: crypto/rand, desc: randomness lives in the state }
            - { pkg: maps, desc: map order differs between runs }
            - { pkg: sync, desc: the simulation has no goroutines }
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^float(32|64)$', msg: "simulation: floats differ between CPUs" }
        - pattern: '^(time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)|net\.(Listen|Dial).*)$'
          msg: "state machine: it is handed the time and datagrams"
        - pattern: '^(runtime\.GC|debug\.(FreeOSMemory|SetGCPercent|SetMemoryLimit))$'
          msg: "library: the collector is its host program's"
  exclusions:
    # These scope the forbidigo rules to the packages that they guard.
    rules:
      - linters: [forbidigo]
        text: "library: "
        path-except: '^(p2p|sim)/'
      - linters: [forbidigo]
        text: "library: "
        path: '_test\.go$'
      - linters: [forbidigo]
        text: "simulation: "
        path-except: '^sim/(fixed/|maze/|internal/flat/|classic/|duel/|duel/duelbot/)?[^/]+\.go$'
      - linters: [forbidigo]
        text: "simulation: "
        path: '_test\.go$'
      - linters: [forbidigo]
        text: "state machine: "
        path-except: '^(sim/|p2p/((stage[^/]*|seat|messaging|turn|spectator|phase|lifecycle)\.go|(rollback|relay|netsim|datagram|internal/(referee|seat/(deal|mail|meeting|rejoin|repair|room)|route|playhead|trail|protocol|pace|pack|transport/(link|secure|relayclient|stream|bulk)|traverse/(reach|binding|rendezvous|dht|bencode)))/))'
