// Generated from /openapi.json by `npm run wire-types`. Change the Rust types, not this file.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
  schemas: {
    Account: {
      /** Format: int64 */
      createdAtMs: number;
      /** @description False once its key has been revoked. The name stays owned. */
      hasKey: boolean;
      name: string;
    };
    AccountKey: {
      /** @description Shown only here. Send it as `Authorization: Bearer`. */
      key: string;
      name: string;
    };
    AccountPage: {
      /** @description By name. */
      accounts: components["schemas"]["Account"][];
      /** @description Send it as `cursor` for the next page. Absent on the last. */
      nextCursor?: string;
    };
    AccountRequest: {
      /** @description An invite's code. It may be the bearer token instead. */
      invite?: string;
      /** @description It begins with a letter or a digit, and has no `#`. */
      name: string;
    };
    /** @description One thing that a unit does. A number above its limit is clamped, and the result says so. */
    Action:
      | {
          /** Format: double */
          durationSeconds?: number;
          /** Format: double */
          headingDegrees?: number;
          /** Format: double */
          speedMetersPerSecond?: number;
          /** @enum {string} */
          type: "move";
          waypoints?: components["schemas"]["Place"][];
        }
      | {
          /** Format: double */
          headingDegrees: number;
          /** @enum {string} */
          type: "aim";
        }
      | {
          /** Format: double */
          arcDegrees?: number;
          /** Format: double */
          durationSeconds?: number;
          /** Format: double */
          headingDegrees?: number;
          /** Format: double */
          rangeMeters?: number;
          /** @enum {string} */
          type: "scan";
        }
      | {
          /** Format: double */
          energyAmount: number;
          /** @enum {string} */
          type: "project";
        }
      | {
          /** Format: double */
          durationSeconds?: number;
          /** Format: double */
          energyAmount: number;
          /** @enum {string} */
          type: "defend";
        }
      | {
          /** Format: double */
          energyAmount: number;
          targetId: string;
          /** @enum {string} */
          type: "siphon";
        }
      | {
          /** @enum {string} */
          type: "recover";
        }
      | {
          targetId: string;
          /** @enum {string} */
          type: "tow";
        }
      | {
          targetId: string;
          /** @enum {string} */
          type: "hack";
        }
      | {
          /** @enum {string} */
          type: "release";
          what?: components["schemas"]["Tether"];
        }
      | {
          message: string;
          position?: components["schemas"]["Place"];
          /** @enum {string} */
          type: "signal";
        }
      | {
          droneId?: string;
          target: components["schemas"]["Place"];
          /** @enum {string} */
          type: "drone";
        }
      | {
          /** Format: double */
          headingDegrees: number;
          /** Format: double */
          power?: number;
          /** @enum {string} */
          type: "kick";
        }
      | {
          /** @enum {string} */
          type: "wait";
        }
      | {
          /** @enum {string} */
          type: "withdraw";
        };
    /** @description What one action cost. */
    ActionCost: {
      /**
       * Format: double
       * @description The energy paid for it.
       */
      cost: number;
      /** @description The action's type. */
      type: components["schemas"]["ActionType"];
    };
    /** @description What the latest command cost. */
    ActionDebug: {
      /** @description What each action cost. */
      actions: components["schemas"]["ActionCost"][];
      /** @description The command. */
      commandId: components["schemas"]["CommandId"];
      /**
       * Format: double
       * @description The unit's energy after it paid.
       */
      reserveAfter: number;
      /**
       * Format: double
       * @description The sum of its actions' costs.
       */
      totalCost: number;
    };
    /** @description How one action of a command went. */
    ActionResult: {
      actuatorFeedback?: components["schemas"]["ActuatorFeedback"];
      /** @description The command that it was part of. */
      commandId: components["schemas"]["CommandId"];
      /**
       * Format: double
       * @description The energy that it cost at once. Running costs are not included.
       */
      energyCost: number;
      /** @description Why it was refused, or what was clamped. */
      message?: string;
      /** @description `ok`, or what went wrong. */
      outcome: components["schemas"]["Outcome"];
      /** @description Whether `outcome` is `ok`. */
      success: boolean;
      /** @description The action's type. */
      type: components["schemas"]["ActionType"];
    };
    /** @enum {string} */
    ActionType:
      | "move"
      | "aim"
      | "scan"
      | "project"
      | "defend"
      | "siphon"
      | "recover"
      | "tow"
      | "hack"
      | "release"
      | "signal"
      | "drone"
      | "kick"
      | "wait"
      | "withdraw";
    /** @description How the engine carried out an intent. */
    ActuatorFeedback: {
      /**
       * Format: double
       * @description The value that was reached, in the same unit.
       */
      achieved: number;
      /** @description Whether an obstacle is stopping the move. */
      blocked: boolean;
      blockedBy?: components["schemas"]["Obstacle"];
      /**
       * Format: double
       * @description The value that was asked for. Its unit depends on the actuator.
       */
      requested: number;
      /** @description What the actuator is doing. */
      status: components["schemas"]["ActuatorStatus"];
    };
    /** @enum {string} */
    ActuatorStatus: "idle" | "active" | "saturated" | "blocked" | "disabled";
    /** @description What a unit can do. A heat threshold of 0 is off. */
    AgentStats: {
      /**
       * Format: double
       * @description The aim heat lost per second.
       */
      aimCoolingRate: number;
      /**
       * Format: double
       * @description The aim heat above which the unit loses energy.
       */
      aimCriticalHeat: number;
      /**
       * Format: double
       * @description The energy that one `aim` action costs.
       */
      aimEnergyCost: number;
      /**
       * Format: double
       * @description The energy lost per second above `aimCriticalHeat`.
       */
      aimHeatDamageRate: number;
      /**
       * Format: double
       * @description The aim heat gained per unit of energy that aiming uses.
       */
      aimHeatFactor: number;
      /**
       * Format: double
       * @description The aim heat above which the torso turns more slowly.
       */
      aimSafeHeat: number;
      /**
       * Format: double
       * @description The radius of a unit's body.
       */
      bodyRadiusMeters: number;
      /**
       * Format: double
       * @description The damage that a shield absorbs per unit of its energy.
       */
      defendFactor: number;
      /**
       * Format: double
       * @description The deceleration that the motor works against, in m/s² per m/s of speed.
       */
      drag: number;
      /**
       * Format: double
       * @description How near a corpse must be to begin a hack, centre to centre.
       */
      hackRangeMeters: number;
      /**
       * Format: double
       * @description The mass of a unit's body.
       */
      massKg: number;
      /**
       * Format: double
       * @description The most that the motor can accelerate a unit, in m/s².
       */
      maxAcceleration: number;
      /**
       * Format: double
       * @description How fast the torso turns.
       */
      maxAimDegreesPerSecond: number;
      /**
       * Format: int32
       * @description How many drones a unit can have at once.
       */
      maxDrones: number;
      /**
       * Format: double
       * @description The most energy that a unit's reserve holds.
       */
      maxEnergy: number;
      /**
       * Format: double
       * @description How far a unit can see.
       */
      maxSightRangeMeters: number;
      /**
       * Format: double
       * @description A unit's top speed on plain floor.
       */
      maxSpeedMetersPerSecond: number;
      /**
       * Format: double
       * @description The motor heat lost per second.
       */
      motorCoolingRate: number;
      /**
       * Format: double
       * @description The motor heat above which the unit loses energy.
       */
      motorCriticalHeat: number;
      /**
       * Format: double
       * @description The energy per second that the motor uses at full acceleration.
       */
      motorEnergyCost: number;
      /**
       * Format: double
       * @description The energy lost per second above `motorCriticalHeat`.
       */
      motorHeatDamageRate: number;
      /**
       * Format: double
       * @description The motor heat gained per unit of energy that the motor uses.
       */
      motorHeatFactor: number;
      /**
       * Format: double
       * @description The motor heat above which acceleration falls.
       */
      motorSafeHeat: number;
      /**
       * Format: double
       * @description The least time between two shots.
       */
      projectCooldownSeconds: number;
      /**
       * Format: double
       * @description The `projectHeat` lost per second.
       */
      projectCoolingRate: number;
      /**
       * Format: double
       * @description The damage that a shot deals per unit of its energy.
       */
      projectDamageFactor: number;
      /**
       * Format: double
       * @description The most energy that one shot can take.
       */
      projectMaxEnergy: number;
      /**
       * Format: double
       * @description The `projectHeat` at which the weapon overheats.
       */
      projectOverheatThreshold: number;
      /**
       * Format: double
       * @description How far a shot flies.
       */
      projectileRangeMeters: number;
      /**
       * Format: double
       * @description How fast a shot flies.
       */
      projectileSpeedMetersPerSecond: number;
      /**
       * Format: double
       * @description The energy gained per second while recovering.
       */
      recoverRate: number;
      /**
       * Format: double
       * @description How far a siphon reaches, centre to centre.
       */
      siphonRangeMeters: number;
      /**
       * Format: double
       * @description The speed into a wall or a ledge from which a unit is stunned.
       */
      wallStunSpeedMetersPerSecond: number;
    };
    /** @description The `agentStats` to change; the others stay as they are. */
    AgentStatsPatch: {
      /**
       * Format: double
       * @description The aim heat lost per second.
       */
      aimCoolingRate?: number;
      /**
       * Format: double
       * @description The aim heat above which the unit loses energy.
       */
      aimCriticalHeat?: number;
      /**
       * Format: double
       * @description The energy that one `aim` action costs.
       */
      aimEnergyCost?: number;
      /**
       * Format: double
       * @description The energy lost per second above `aimCriticalHeat`.
       */
      aimHeatDamageRate?: number;
      /**
       * Format: double
       * @description The aim heat gained per unit of energy that aiming uses.
       */
      aimHeatFactor?: number;
      /**
       * Format: double
       * @description The aim heat above which the torso turns more slowly.
       */
      aimSafeHeat?: number;
      /**
       * Format: double
       * @description The radius of a unit's body.
       */
      bodyRadiusMeters?: number;
      /**
       * Format: double
       * @description The damage that a shield absorbs per unit of its energy.
       */
      defendFactor?: number;
      /**
       * Format: double
       * @description The deceleration that the motor works against, in m/s² per m/s of speed.
       */
      drag?: number;
      /**
       * Format: double
       * @description How near a corpse must be to begin a hack, centre to centre.
       */
      hackRangeMeters?: number;
      /**
       * Format: double
       * @description The mass of a unit's body.
       */
      massKg?: number;
      /**
       * Format: double
       * @description The most that the motor can accelerate a unit, in m/s².
       */
      maxAcceleration?: number;
      /**
       * Format: double
       * @description How fast the torso turns.
       */
      maxAimDegreesPerSecond?: number;
      /**
       * Format: int32
       * @description How many drones a unit can have at once.
       */
      maxDrones?: number;
      /**
       * Format: double
       * @description The most energy that a unit's reserve holds.
       */
      maxEnergy?: number;
      /**
       * Format: double
       * @description How far a unit can see.
       */
      maxSightRangeMeters?: number;
      /**
       * Format: double
       * @description A unit's top speed on plain floor.
       */
      maxSpeedMetersPerSecond?: number;
      /**
       * Format: double
       * @description The motor heat lost per second.
       */
      motorCoolingRate?: number;
      /**
       * Format: double
       * @description The motor heat above which the unit loses energy.
       */
      motorCriticalHeat?: number;
      /**
       * Format: double
       * @description The energy per second that the motor uses at full acceleration.
       */
      motorEnergyCost?: number;
      /**
       * Format: double
       * @description The energy lost per second above `motorCriticalHeat`.
       */
      motorHeatDamageRate?: number;
      /**
       * Format: double
       * @description The motor heat gained per unit of energy that the motor uses.
       */
      motorHeatFactor?: number;
      /**
       * Format: double
       * @description The motor heat above which acceleration falls.
       */
      motorSafeHeat?: number;
      /**
       * Format: double
       * @description The least time between two shots.
       */
      projectCooldownSeconds?: number;
      /**
       * Format: double
       * @description The `projectHeat` lost per second.
       */
      projectCoolingRate?: number;
      /**
       * Format: double
       * @description The damage that a shot deals per unit of its energy.
       */
      projectDamageFactor?: number;
      /**
       * Format: double
       * @description The most energy that one shot can take.
       */
      projectMaxEnergy?: number;
      /**
       * Format: double
       * @description The `projectHeat` at which the weapon overheats.
       */
      projectOverheatThreshold?: number;
      /**
       * Format: double
       * @description How far a shot flies.
       */
      projectileRangeMeters?: number;
      /**
       * Format: double
       * @description How fast a shot flies.
       */
      projectileSpeedMetersPerSecond?: number;
      /**
       * Format: double
       * @description The energy gained per second while recovering.
       */
      recoverRate?: number;
      /**
       * Format: double
       * @description How far a siphon reaches, centre to centre.
       */
      siphonRangeMeters?: number;
      /**
       * Format: double
       * @description The speed into a wall or a ledge from which a unit is stunned.
       */
      wallStunSpeedMetersPerSecond?: number;
    };
    /** Format: double */
    Amount: number;
    /** @description What an animator is playing. */
    AnimView: {
      /** @description The current clip. In a blend tree, this is the clip with the most weight. */
      clip: string | null;
      parameters: {
        [key: string]: number;
      };
      /**
       * Format: double
       * @description Seconds into that clip.
       */
      playhead: number;
      /**
       * Format: double
       * @description The rate at which that clip plays, with every multiplier applied.
       */
      speed: number;
      state: string | null;
    };
    /** @description A name that `set` or `play` was given, and that the animator does not have. */
    AnimatorMiss: {
      /** @description `set` or `play`. */
      call: string;
      /** Format: int64 */
      count: number;
      entity: string;
      name: string;
      /** @description The states that the animator has, sorted. */
      states: string[];
    };
    /** @description An arena as its author writes it. Only `map` is required. */
    ArenaFile: {
      /** @description For editors: where this file's JSON Schema is. */
      $schema?: string;
      agentStats?: components["schemas"]["AgentStatsPatch"];
      /** @description With false, the match waits in its lobby until the host starts it, even when full. Default: true. */
      autoStart?: boolean;
      /** @description House bots, seated at the start after the players and beyond `maxPlayers`. */
      bots?: components["schemas"]["BotEntry"][];
      /** @description By a name that a spawn gives as its `class`, the stats that differ from the team's. */
      classes?: {
        [key: string]: components["schemas"]["AgentStatsPatch"];
      };
      clock?: components["schemas"]["Clock"];
      /** @description Whether project, defend and siphon are allowed. Default: true. */
      combat?: boolean;
      description?: string;
      fillWithBots?: components["schemas"]["BotKind"];
      /** @description Default: false. */
      friendlyFire?: boolean;
      /** @description Keeps the mode's zones off the public scoreboard. Default: false. */
      hideObjectives?: boolean;
      /** @description A join must carry this code. */
      joinCode?: string;
      /** @description Whether a server keeps the result and the replay. Default: true. */
      keep?: boolean;
      /**
       * Format: double
       * @description The match starts when full, or this long after `minPlayers` joined. Default: 10.
       */
      lobbySeconds?: number;
      /** @description How the arena is presented, by name. Default: `default`. */
      look?: string;
      map: components["schemas"]["MapEntry"];
      /**
       * Format: int32
       * @description Default: the number of seats, else of spawns, else 8.
       */
      maxPlayers?: number;
      /**
       * Format: int32
       * @description Default: 1.
       */
      minPlayers?: number;
      mode?: components["schemas"]["ModeName"];
      modeParams?: components["schemas"]["ModeSettings"];
      /** @description Default: the file's name. */
      name?: string;
      objects?: components["schemas"]["ObjectEntry"][];
      /** @description On a server, a lockstep turn lasts at least its game time, so that people can watch. Default: false. */
      paced?: boolean;
      /** @description Points that the seed draws, by name. */
      places?: {
        [key: string]: components["schemas"]["DrawnPlace"];
      };
      /**
       * @description Whether results and replays take one of the arena's tokens. Default: true with `joinCode` or
       *     `seats`, unless `spectators` is `public`.
       */
      private?: boolean;
      /**
       * @description For a lockstep match with a time bank. It starts at once, and ends at a forfeit. A player
       *     forfeits if it leaves, has not shown up after `lobbySeconds`, or thinks too long about one turn.
       *     Default: false.
       */
      refereed?: boolean;
      respawn?: components["schemas"]["Respawn"];
      ring?: components["schemas"]["RingEntry"];
      /** @description Reserves every seat. */
      seats?: components["schemas"]["SeatEntry"][];
      /**
       * Format: int64
       * @description Default: random, and reported in the result.
       */
      seed?: number;
      solution?: components["schemas"]["BotKind"];
      /** @description Handed out in order, within a team; generated when there are none. */
      spawns?: components["schemas"]["Spawn"][];
      /**
       * Format: double
       * @description How far behind the match a public spectator with no token is, in game time. Default: 0.
       */
      spectatorDelaySeconds?: number;
      spectators?: components["schemas"]["Spectators"];
      /** @description With stages the arena is a scenario, which passes when the last is won. */
      stages?: components["schemas"]["Stage"][];
      /** @description By team, the stats that differ from `agentStats`. */
      teamStats?: {
        [key: string]: components["schemas"]["AgentStatsPatch"];
      };
      /** @description A player who names no team joins the smallest. */
      teams?: string[];
      /**
       * Format: double
       * @description In lockstep, the real time that each player may think for in the whole match. A player whose
       *     bank runs out forfeits. It takes the place of `turnTimeoutSeconds`. Default: no bank.
       */
      timeBankSeconds?: number;
      /**
       * Format: double
       * @description What each answered turn adds to a player's time bank. Default: 0.
       */
      timeIncrementSeconds?: number;
      /**
       * Format: double
       * @description Default: 300.
       */
      timeLimitSeconds?: number;
      towParams?: components["schemas"]["TowParamsPatch"];
      /**
       * Format: double
       * @description The length of a lockstep turn, a multiple of 0.05. Default: 0.25.
       */
      turnSeconds?: number;
      /**
       * Format: double
       * @description How long a lockstep turn waits for commands; 0 waits for ever. Default: 30.
       */
      turnTimeoutSeconds?: number;
      zones?: components["schemas"]["ZoneEntry"][];
    };
    /** @description The reply to `GET /api/arenas`. */
    ArenaList: {
      /** @description The open arenas, oldest first. */
      data: components["schemas"]["ArenaSummary"][];
      /** @description With `limit`: send it as `cursor` for the next page. Absent on the last. */
      nextCursor?: string;
      /** @description Always true. */
      ok: boolean;
      omitted?: components["schemas"]["Omitted"];
    };
    /** @description A loose body that is neither a unit nor a corpse. */
    ArenaObject: {
      /**
       * Format: double
       * @description What an energy cell still holds.
       */
      energy?: number;
      /** @description The id to give as an action's `targetId`. */
      id: string;
      /** @description What it is. */
      kind: components["schemas"]["ObjectKind"];
      /**
       * Format: double
       * @description Its mass.
       */
      massKg: number;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /**
       * Format: double
       * @description The radius of its body.
       */
      radiusMeters: number;
      /** @description The team that defends a flag. */
      team?: string;
      /** @description Whether a unit can tow it. */
      towable: boolean;
      /** @description The player that is towing it. Present only when the observer knows of that unit. */
      towedById?: string;
      /** @description Its velocity, in metres per second. */
      velocity: components["schemas"]["Point"];
    };
    ArenaPatch: {
      agentStats?: components["schemas"]["AgentStatsPatch"];
      towParams?: components["schemas"]["TowParamsPatch"];
    };
    ArenaSummary: {
      arenaId: string;
      /** @description False if the match waits in its lobby until the host starts it. */
      autoStart: boolean;
      clock: components["schemas"]["Clock"];
      /** @description Whether a seat takes a join code, or is reserved. */
      invitationOnly: boolean;
      /** @description Whether a join would get a seat now, given the join code if there is one. */
      joinable: boolean;
      /** @description Whether its matches are stored, each with a replay. */
      keep: boolean;
      /** Format: int32 */
      maxPlayers: number;
      /** Format: int32 */
      minPlayers: number;
      mode: components["schemas"]["ModeName"];
      name: string;
      players: components["schemas"]["PlayerSummary"][];
      /** @description Whether its results and replays take one of its tokens. */
      private: boolean;
      result?: components["schemas"]["MatchResult"];
      /**
       * Format: int64
       * @description For the host only.
       */
      seed?: number;
      /**
       * Format: double
       * @description How much game time an overloaded server has lost against the wall clock.
       */
      slowedSeconds: number;
      /**
       * Format: double
       * @description How far behind the match a spectator with no token is, in game time.
       */
      spectatorDelaySeconds: number;
      spectators: components["schemas"]["Spectators"];
      /**
       * Format: double
       * @description While the lobby counts down, the real time until the match starts.
       */
      startsInSeconds?: number;
      state: components["schemas"]["State"];
      /** @description For the host only. */
      stateHash?: string;
      /** @description When empty, a player may name any team or none. */
      teams: string[];
      /**
       * Format: double
       * @description While a lockstep turn with no time bank waits for a player, the real time until it times out.
       */
      turnEndsInSeconds?: number;
    };
    /** @description The arena as one unit knows it. */
    ArenaView: {
      /** @description The action types that would not get `not-allowed` now. */
      allowedActions: components["schemas"]["ActionType"][];
      /** @description The public scoreboard, and the mode's settings. */
      modeParams: components["schemas"]["ModeParams"];
      /** @description The zones in sight, and those that the unit stands in. */
      worldZones: components["schemas"]["Zone"][];
    };
    /** @description The constants of a match. */
    Baseline: {
      /** @description What your unit can do. So can every other, unless there are `teamStats` or `classes`. */
      agentStats: components["schemas"]["AgentStats"];
      /** @description The edges of the map. */
      boundary: components["schemas"]["Boundary"];
      /** @description By class, the stats in which its units differ from their team's. */
      classes?: {
        [key: string]: components["schemas"]["AgentStatsPatch"];
      };
      /** @description What makes a step run. */
      clock: components["schemas"]["Clock"];
      /**
       * Format: int32
       * @description The map's height in tiles.
       */
      mapHeight: number;
      /**
       * Format: int32
       * @description The map's width in tiles. A tile is 1 m square.
       */
      mapWidth: number;
      /** @description Always `scifi`. */
      ruleset: string;
      sharedStats?: components["schemas"]["AgentStats"];
      /** @description By team, the stats in which its units differ from `sharedStats`. */
      teamStats?: {
        [key: string]: components["schemas"]["AgentStatsPatch"];
      };
      /**
       * Format: int64
       * @description Physics ticks a second. A step is three ticks.
       */
      tickRate: number;
      /**
       * Format: double
       * @description With a time bank, the real time that each player begins with.
       */
      timeBankSeconds?: number;
      /**
       * Format: double
       * @description With a time bank, what each answered turn adds to it.
       */
      timeIncrementSeconds?: number;
      /** @description How towing works. */
      towParams: components["schemas"]["TowParams"];
      /**
       * Format: double
       * @description On the lockstep clock, the game time that one turn lasts.
       */
      turnSeconds?: number;
    };
    /** @description Why an entity's script was stopped. It stays stopped for the rest of the match. */
    BehaviorError: {
      entity: string;
      /** @description The script's path in the look. */
      file: string;
      /** Format: int64 */
      frame: number;
      /** Format: int32 */
      line: number;
      message: string;
      /** @description The `name` of what was thrown, or `LimitError`. */
      name: string;
    };
    BehaviorLog: {
      entity: string;
      /** Format: int64 */
      frame: number;
      text: string;
    };
    BotEntry: {
      /**
       * Format: int32
       * @description Default: 1.
       */
      count?: number;
      kind: components["schemas"]["BotKind"];
      team?: string;
    };
    /**
     * @description A house bot.
     * @enum {string}
     */
    BotKind:
      | "idle"
      | "wanderer"
      | "sentry"
      | "hunter"
      | "holder"
      | "painter"
      | "courier"
      | "racer"
      | "striker"
      | "raider"
      | "veteran"
      | "operative"
      | "rover";
    /** @description A house bot that comes in with a stage. */
    BotSpawn: components["schemas"]["Site"] & {
      /** @description A name from `classes`. */
      class?: string;
      /**
       * Format: double
       * @description Default: `maxEnergy`.
       */
      energy?: number;
      /** Format: double */
      facingDegrees?: number;
      kind: components["schemas"]["BotKind"];
      team?: string;
    };
    /** @description The outer ring of wall: `min` and `max` are its outer edge, `safe` its inner face. */
    Boundary: {
      /**
       * Format: double
       * @description The right edge of the map.
       */
      maxX: number;
      /**
       * Format: double
       * @description The bottom edge of the map.
       */
      maxY: number;
      /**
       * Format: double
       * @description The left edge of the map.
       */
      minX: number;
      /**
       * Format: double
       * @description The top edge of the map.
       */
      minY: number;
      /** @description Always `none`. */
      penalty: string;
      /**
       * Format: double
       * @description The inner face of the right wall.
       */
      safeMaxX: number;
      /**
       * Format: double
       * @description The inner face of the bottom wall.
       */
      safeMaxY: number;
      /**
       * Format: double
       * @description The inner face of the left wall.
       */
      safeMinX: number;
      /**
       * Format: double
       * @description The inner face of the top wall.
       */
      safeMinY: number;
      /** @description Always `walled`. */
      type: string;
    };
    /** @description A season's knockout. */
    Bracket: {
      /** Format: int32 */
      bestOf: number;
      champion?: string;
      /** @description The best seed first. */
      finalists: string[];
      league: string;
      /** @description The rounds that have begun. Each has half as many series as the one before. */
      rounds: components["schemas"]["BracketSeries"][][];
      /** Format: int32 */
      season: number;
      /** Format: int64 */
      startsAtMs: number;
    };
    BracketSeries: {
      /** @description Oldest first. One with no `endedAtMs` can be watched at `/watch/{arenaId}`. */
      games: components["schemas"]["LeagueMatch"][];
      /** @description The better seed first. A bye has one. */
      players: string[];
      /** @description Each player's. */
      points: number[];
      winner?: string;
    };
    CameraArmView: {
      blocked: boolean;
      blocker?: string;
      /** @description Whether the arm is shorter than 0.5 m. */
      collapsed: boolean;
      /** Format: double */
      desired: number;
      /**
       * Format: double
       * @description How far the unit is faded away, from 0 to 1.
       */
      fade: number;
      /** Format: double */
      length: number;
      /**
       * Format: double
       * @description The radius of the sphere that is swept, widened to hold the near plane.
       */
      probeRadius: number;
    };
    /** @enum {string} */
    CameraKind: "third-person" | "first-person" | "orbit" | "fixed" | "scene";
    /** @description The state of each of a unit's actuators. */
    Capabilities: {
      /** @description Torso headings, in degrees. */
      aim: components["schemas"]["ActuatorFeedback"];
      /** @description Effectiveness of the next command: 1, 0.5 when partly stunned, 0 when fully stunned. */
      body: components["schemas"]["ActuatorFeedback"];
      /** @description The `energyAmount` of the last project, defend or siphon. */
      combat: components["schemas"]["ActuatorFeedback"];
      /** @description Speeds, in metres a second. */
      movement: components["schemas"]["ActuatorFeedback"];
    };
    ChallengeRequest: {
      instance?: string;
      /** @description A house bot, or an account whose bot is in the queue or challenges you back. */
      opponent: string;
      version?: string;
    };
    ClientMessage:
      | {
          actions: components["schemas"]["Action"][];
          debug?: components["schemas"]["DebugDrawing"];
          requestId?: components["schemas"]["RequestId"];
          /** Format: int64 */
          turn?: number;
          /** @enum {string} */
          type: "command";
        }
      | {
          /** @enum {string} */
          type: "resync";
        };
    /** @enum {string} */
    Clock: "realtime" | "lockstep" | "manual";
    /** @description What it leaves out is as the league has it. */
    CloseRequest: {
      /** Format: int32 */
      bestOf?: number;
      /** @description When the final begins: a time as in `LeagueRequest`. Empty for at once. */
      finalAt?: string;
      /** Format: int32 */
      finalists?: number;
    };
    /** @description What one execute runs: up to eight actions, at most one of each type, in written order. */
    Command: {
      actions: components["schemas"]["Action"][];
      debug?: components["schemas"]["DebugDrawing"];
      requestId?: components["schemas"]["RequestId"];
      /**
       * Format: int64
       * @description On the lockstep clock, the turn that this command answers.
       */
      turn?: number;
    };
    CommandId: string;
    /** @description Something that holds or does not. "A player" is any unit but the arena's own bots. */
    Condition:
      | {
          /** @description The stage has run this long. */
          surviveSeconds: components["schemas"]["StageSeconds"];
        }
      | {
          /** @description A living player is in the zone with this id. */
          reachZone: string;
        }
      | {
          /** @description An object or a corpse is in a zone. */
          objectInZone: {
            /** @description The id of the object or the corpse. */
            object: string;
            /** @description The id of the zone. */
            zone: string;
          };
        }
      | {
          /** @description The team has had units, and all of them are down. */
          teamDown: string;
        }
      | {
          /** @description The players have seen this share of the tiles that can be reached. */
          exploredFraction: components["schemas"]["Fraction"];
        }
      | {
          /** @description A living player's reserve is under this. */
          energyBelow: components["schemas"]["Amount"];
        }
      | {
          /** @description A player is hacking the corpse with this id, or with `true`, any corpse. */
          hacked: components["schemas"]["HackTarget"];
        }
      | {
          /** @description In this stage a player has sent a signal with this text in it, in any case. */
          signalContains: string;
        }
      | {
          /** @description The scores of a player's side add up to this or more. */
          scoreAtLeast: components["schemas"]["Amount"];
        }
      | {
          /** @description Every one of these holds. */
          all: components["schemas"]["Condition"][];
        }
      | {
          /** @description At least one of these holds. */
          any: components["schemas"]["Condition"][];
        }
      | {
          /** @description This does not hold. */
          not: components["schemas"]["Condition"];
        };
    /** @description The unit's latest collision. */
    ContactFeedback: {
      /**
       * Format: double
       * @description The unit's own speed into the obstacle, along the normal.
       */
      impactSpeedMetersPerSecond: number;
      /** @description What the unit ran into. */
      kind: components["schemas"]["Obstacle"];
      /**
       * Format: double
       * @description Points from the obstacle to the unit.
       */
      normalDegrees: number;
      /**
       * Format: int32
       * @description The partial stun that it gave.
       */
      stunExecutes: number;
      /**
       * Format: int64
       * @description When it happened.
       */
      tick: number;
    };
    /** @description One obstacle that a unit touches. */
    ContactPoint: {
      /** @description The other body's id. Present only when that body is in sight. */
      id?: string;
      /** @description What the obstacle is. */
      kind: components["schemas"]["Obstacle"];
      /**
       * Format: double
       * @description Points from the obstacle to the unit.
       */
      normalDegrees: number;
    };
    /** @description What a unit is touching. */
    Contacts: {
      /** @description False while the unit is falling. */
      grounded: boolean;
      /** @description One for each obstacle that it touches. */
      points: components["schemas"]["ContactPoint"][];
      /** @description Whether `points` has any item. */
      touching: boolean;
    };
    /** @description What is left of a unit that is down. */
    Corpse: {
      /**
       * Format: double
       * @description The radius of its body.
       */
      bodyRadiusMeters: number;
      /** @description The id of the player whose unit it was. */
      id: string;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /** @description The team that it belonged to, if any. */
      team?: string;
      /** @description The player that is towing it. Present only when the observer knows of that unit. */
      towedById?: string;
    };
    Created: {
      arenaId: string;
      /** @description The reserved seats, when the arena has `seats`. */
      seats?: components["schemas"]["Joined"][];
      /** @description Shown only here. It sees through fog: keep it from the players. */
      spectatorToken: string;
    };
    /**
     * @description A thing by which sides are scored or ranked.
     * @enum {string}
     */
    Criterion:
      | "eliminations"
      | "survivors"
      | "damage"
      | "seconds-held"
      | "tiles"
      | "deliveries"
      | "checkpoints"
      | "seconds-taken"
      | "goals"
      | "captures";
    DebugCircle: {
      center: components["schemas"]["Place"];
      color?: string;
      /** Format: double */
      radiusMeters: number;
    };
    /** @description Text and shapes for the viewer to draw, in map coordinates. */
    DebugDrawing: {
      circles?: components["schemas"]["DebugCircle"][];
      lines?: components["schemas"]["DebugLine"][];
      text?: string;
    };
    DebugLine: {
      color?: string;
      from: components["schemas"]["Place"];
      to: components["schemas"]["Place"];
    };
    /**
     * @description Why a unit went down.
     * @enum {string}
     */
    DownReason:
      | "shot"
      | "siphoned"
      | "hazard"
      | "rift-wall"
      | "heat"
      | "fell"
      | "out-of-bounds"
      | "withdrew"
      | "ring";
    /** @description A point that the seed draws, from all that meet every key. If none does, it is the nearest miss. */
    DrawnPlace: {
      from?: components["schemas"]["PlaceNames"];
      /**
       * Format: int32
       * @description This many tiles on every side are like its own. Default: 0.
       */
      marginTiles?: number;
      /** Format: double */
      maxMeters?: number;
      /**
       * Format: double
       * @description The shortest way from each of `from` is at least this long, counted from tile to tile by their sides.
       */
      minMeters?: number;
      /** @description Default: any tile of `terrain`. */
      oneOf?: components["schemas"]["Spot"][];
      /** @description Whether a wall must hide it from each of `from`. Default: false. */
      outOfSight?: boolean;
      region?: components["schemas"]["Region"];
      terrain?: components["schemas"]["Terrain"];
      /** @description The image of another place under the map's `symmetry`. It takes no other key. */
      twinOf?: string;
    };
    /** @description A drone in flight. */
    Drone: {
      /** @description Numbered in the order that this observer first saw them. */
      id: string;
      /** @description The player that launched it. */
      ownerId: string;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /** @description Its velocity, in metres per second. */
      velocity: components["schemas"]["Point"];
    };
    Effect:
      | {
          /** @description An event line for every unit. */
          announce: string;
        }
      | {
          setTile: components["schemas"]["TileChange"];
        }
      | {
          spawnBot: components["schemas"]["BotSpawn"];
        }
      | {
          spawnObject: components["schemas"]["ObjectEntry"];
        }
      | {
          setStats: components["schemas"]["StatsChange"];
        }
      | {
          /** @description A signal to a team, from `scenario`. Whoever hacks a corpse of that team gets it too. */
          signal: components["schemas"]["ScriptedSignal"];
        };
    /** @enum {string} */
    EndReason:
      | "elimination"
      | "time-limit"
      | "aborted"
      | "objective"
      | "scenario-passed"
      | "scenario-failed";
    /** @description Where a unit's energy went: its reserve is `initial + gained` less the rest. */
    EnergyLedger: {
      /**
       * Format: double
       * @description Paid at once by actions.
       */
      actions: number;
      /**
       * Format: double
       * @description Lost to shots and siphons.
       */
      damage: number;
      /**
       * Format: double
       * @description Lost to hazards, rift-walls, the ring, heat and a lowered `maxEnergy`.
       */
      drained: number;
      /**
       * Format: double
       * @description From wells, recovery, siphons and respawning.
       */
      gained: number;
      /** Format: double */
      initial: number;
      /**
       * Format: double
       * @description Drawn by the motor, tows and hacks.
       */
      running: number;
    };
    /** @description `initial` and `gained`, less `actions`, `drains` and the standing's `damageTaken`, make `left`. */
    EnergyUse: {
      /** @description What each type of action cost. `move`, `tow` and `hack` include their running costs. */
      actions: {
        [key: string]: number;
      };
      /** @description What heat, terrain and the ring took. */
      drains: {
        [key: string]: number;
      };
      /**
       * Format: double
       * @description From recovering, wells, siphons and respawning.
       */
      gained: number;
      /**
       * Format: double
       * @description The reserve at the start.
       */
      initial: number;
      /**
       * Format: double
       * @description The reserve at the end.
       */
      left: number;
    };
    /** @description One item of `GET /entities`. */
    EntityView: {
      anim?: components["schemas"]["AnimView"];
      id: string;
      name: string;
      /** @description Its kind, and then its team or a prop's own tags. */
      tags: string[];
      transform: components["schemas"]["TransformView"];
    };
    Error: {
      code: components["schemas"]["ErrorCode"];
      /** @description The part of the request at fault, such as `actions[0].type`. */
      field?: string;
      message: string;
    };
    /** @enum {string} */
    ErrorCode:
      | "malformed-json"
      | "invalid-request"
      | "invalid-arena"
      | "unauthorized"
      | "forbidden"
      | "wrong-join-code"
      | "not-found"
      | "method-not-allowed"
      | "gaii-taken"
      | "name-taken"
      | "replaced"
      | "arena-full"
      | "team-full"
      | "already-started"
      | "wrong-phase"
      | "match-ended"
      | "stale-turn"
      | "too-large"
      | "queue-full"
      | "internal"
      | "server-full"
      | "rate-limited"
      | "storage-full"
      | "unavailable"
      | "timed-out";
    /** @enum {string} */
    Feature: "gaps" | "platforms" | "rifts" | "wells" | "hazards";
    /** @description One animator, at one tick. Lengths are in metres. */
    FeelAnimator: {
      /**
       * Format: double
       * @description The largest distance of a joint, or of a point 10 cm from a joint, from its position in the
       *     bind pose. A value near 0 means a T-pose.
       */
      bind_deviation: number;
      clips?: components["schemas"]["FeelClip"][];
      entity: string;
      /** @description The positions of the feet, in world coordinates. */
      feet: number[][];
      /**
       * Format: double
       * @description From 0 to 1. If it is below 0.5, name the feet in the look.
       */
      feet_confidence?: number;
      /** @description `animator` or `auto`. */
      feet_from: string;
      /** @description `animator`, `names`, `motion`, `bind` or `none`. */
      feet_method?: string;
      feet_reason?: string;
      /** @description The declared feet that the rig lacks. */
      feet_unknown: string[];
      foot_joints: string[];
      joints: number;
      loop_ranges?: components["schemas"]["FeelLoopRange"][];
      loop_seams?: components["schemas"]["FeelLoopSeam"][];
      pops?: components["schemas"]["FeelPops"];
      /** @description Up to 32 points in the rig's own frame, each 10 cm from a joint and moving with it. */
      pose: number[][];
      position: number[];
      rig_joints?: string[];
      /** @description The declared states, sorted. */
      states: string[];
      strides?: components["schemas"]["FeelStride"][];
    };
    /** @description Counts are since the match began. A look with no mixer has only the first four fields. */
    FeelAudio: {
      buses?: components["schemas"]["FeelBus"][];
      level?: components["schemas"]["FeelLevel"];
      /**
       * Format: int64
       * @description The number of voices started on the music bus.
       */
      music: number;
      /** @description `silent`: a server has no sound device. */
      output?: string;
      /** @description A note about the sound device. A server has no device, so it never sends this. */
      output_note?: string;
      peak_voices?: number;
      playing?: number;
      /** @description The last 16 assets started, oldest first. */
      recent: string[];
      sounds?: components["schemas"]["FeelSound"][];
      /** @description Absent while there are none. */
      stacked?: components["schemas"]["FeelStack"][];
      /**
       * Format: int64
       * @description The number of voices started, other than music.
       */
      started: number;
      /**
       * Format: int64
       * @description Cues that named a sound which is not there.
       */
      unplayable: number;
      /** @description Loudest first. */
      voices?: components["schemas"]["FeelVoice"][];
    };
    FeelBus: {
      muted: boolean;
      name: string;
      /**
       * Format: double
       * @description The bus's own volume, without that of its parents.
       */
      volume: number;
    };
    /** @description The camera and its view. A solid is named by its entity's id, or for a tile as `wall:3,4`. */
    FeelCamera: {
      arm?: components["schemas"]["CameraArmView"];
      /**
       * Format: double
       * @description The distance from the eye to the nearest solid, up to 1.
       */
      clearance: number;
      /** @description The prop that a scene camera rides on. */
      entity?: string;
      follow?: string;
      forward: [number, number, number];
      /**
       * Format: double
       * @description In degrees.
       */
      fov_y: number;
      kind: components["schemas"]["CameraKind"];
      /** @description The point that a fixed camera looks at. */
      look_at?: [number, number, number];
      /** Format: double */
      near: number;
      /** @description False when a solid is in that sphere. */
      near_clear: boolean;
      near_hit?: string;
      /**
       * Format: double
       * @description The radius of the sphere about the eye that holds the near plane of the widest picture.
       */
      near_radius: number;
      occluder?: string;
      /**
       * Format: double
       * @description In radians, upward.
       */
      pitch?: number;
      /** @description Whether a ray from the eye reaches the unit's chest. */
      player_visible?: boolean;
      position: [number, number, number];
      /**
       * Format: double
       * @description How far a running shake has moved the eye.
       */
      shake?: number;
      /** @description `entity` for a scene camera, and else `rig`. */
      source: string;
      /** @description The target of a lock-on rig. This server has no such rig. */
      target?: string;
      /**
       * Format: double
       * @description The distance from the eye to the unit's chest.
       */
      to_player?: number;
      /**
       * Format: double
       * @description In radians: 0 looks along -Z, and a quarter turn along -X.
       */
      yaw: number;
    };
    /** @description The measurements of one clip. A frame, here and below, is a sixtieth of a second. */
    FeelClip: {
      /** Format: double */
      duration: number;
      /**
       * Format: double
       * @description In m/s, at rate 1.
       */
      ground_speed: number;
      /** @description Present when the feet step while the root stays in place. */
      in_place?: boolean;
      loopable: boolean;
      /**
       * Format: double
       * @description The largest turn of a joint from one frame to the next.
       */
      max_step_deg: number;
      name: string;
      /**
       * Format: double
       * @description How far the root travels in one cycle.
       */
      root_travel: number;
      /**
       * Format: double
       * @description The largest turn of a joint from the last frame to the first.
       */
      seam_deg: number;
      seam_joint?: string;
      /** @description `feet`, `root` or `none`. */
      speed_from: string;
    };
    FeelEmit: {
      /** Format: int32 */
      count: number;
      /** @description The entity that it came from, unless that is gone. */
      entity?: string;
      /** Format: int64 */
      frame: number;
      position: [number, number, number];
      preset: string;
      /** Format: int64 */
      seq: number;
    };
    FeelEmitter: {
      /** Format: int64 */
      emitted: number;
      entity: string;
      /** Format: int32 */
      live: number;
      preset: string;
    };
    FeelHaptics: {
      /**
       * Format: int64
       * @description 0: a server has no gamepad.
       */
      played: number;
      /** @description The last 64, oldest first. */
      recent: components["schemas"]["FeelRumble"][];
      /** Format: int64 */
      total: number;
    };
    /** @description Worked out from each voice's gain and its sound's samples. A streamed sound is not in it. */
    FeelLevel: {
      /** Format: double */
      max_peak: number;
      /** Format: double */
      max_rms: number;
      /**
       * Format: double
       * @description The sum of the voices' peaks. Above 1, the mix can clip.
       */
      peak: number;
      /**
       * Format: double
       * @description The RMS level, from the sum of the voices' powers.
       */
      rms: number;
    };
    /** @description A clip that loops over a part of itself, measured over that part. */
    FeelLoopRange: {
      clip: string;
      /** Format: double */
      ground_speed: number;
      /** Format: double */
      loop_end: number;
      /** Format: double */
      loop_start: number;
      loopable: boolean;
      /** Format: double */
      max_step_deg: number;
      /** @description The point's index in the state's blend tree. */
      point?: number;
      /** Format: double */
      seam_deg: number;
      seam_joint?: string;
      state: string;
    };
    /** @description A place where a state jumps from the end of `clip` to the start of `next`. */
    FeelLoopSeam: {
      clip: string;
      joint: string;
      loop_range?: number[];
      next: string;
      /** Format: double */
      seam_deg: number;
      state: string;
    };
    FeelParticles: {
      /** Format: int64 */
      burst_particles: number;
      /** Format: int64 */
      bursts: number;
      emitters: components["schemas"]["FeelEmitter"][];
      /** @description The last 64 bursts, oldest first. */
      recent: components["schemas"]["FeelEmit"][];
    };
    /** @description The spectated unit's body, or its corpse. */
    FeelPlayer: {
      /** @description Whether something in its way stops its move. */
      blocked: boolean;
      /** @description False for a corpse, whose `velocity` is then 0 and `grounded` true. */
      controller: boolean;
      grounded: boolean;
      id: string;
      /** @description The position of its feet. */
      position: [number, number, number];
      velocity: [number, number, number];
    };
    /** @description A tick on which a joint turned far more than on the ticks either side. */
    FeelPop: {
      /** Format: double */
      degrees: number;
      /** Format: int64 */
      frame: number;
      joint: string;
      /** @description Null if no state was playing. */
      state: string | null;
    };
    FeelPops: {
      /** Format: int64 */
      count: number;
      /** @description Up to eight, oldest first. */
      recent: components["schemas"]["FeelPop"][];
      worst: components["schemas"]["FeelPop"];
    };
    FeelRumble: {
      /** Format: int64 */
      frame: number;
      /**
       * Format: double
       * @description The light motor, from 0 to 1.
       */
      high: number;
      /** Format: double */
      seconds: number;
      /** Format: int64 */
      seq: number;
      /** @description The entity that it came from, unless that is gone. */
      source?: string;
      /**
       * Format: double
       * @description The heavy motor, from 0 to 1.
       */
      strength: number;
    };
    /** @description What one asset has done since the match began. */
    FeelSound: {
      asset: string;
      max_overlap: number;
      max_stacked_loops: number;
      /** Format: double */
      peak_gain: number;
      /** Format: int64 */
      plays: number;
      /**
       * Format: double
       * @description The RMS level of its samples. Absent for a streamed sound.
       */
      rms?: number;
    };
    /** @description Three or more loops of one asset that have no position, and so sound as one louder copy. */
    FeelStack: {
      asset: string;
      /**
       * Format: double
       * @description The sum of the voices' gains.
       */
      gain: number;
      voices: number;
    };
    /** @description One point of a stride-matched blend tree. */
    FeelStride: {
      /** Format: double */
      at: number;
      clip: string;
      /**
       * Format: double
       * @description The clip's ground speed.
       */
      measured: number;
      /**
       * Format: double
       * @description The playback rate at `at`.
       */
      rate: number;
      /**
       * Format: double
       * @description The speed that the tree uses in place of `measured`. The feet slide by as much as the two
       *     differ.
       */
      ref_speed?: number;
      state: string;
    };
    /** @description What limits the spectated unit. A derate is the fraction of its strength that a part has left. */
    FeelUnit: {
      /** Format: double */
      aim_derate: number;
      /** Format: double */
      aim_heat: number;
      alive: boolean;
      /** Format: double */
      energy: number;
      /**
       * Format: int32
       * @description Executes that will be lost.
       */
      full_stun: number;
      hack?: string;
      id: string;
      /** Format: double */
      max_energy: number;
      /** Format: double */
      motor_derate: number;
      /** Format: double */
      motor_heat: number;
      overheated: boolean;
      /**
       * Format: int32
       * @description Executes that will run at half strength.
       */
      partial_stun: number;
      /** Format: double */
      shield: number;
      /**
       * Format: double
       * @description In m/s, on this ground and with this load.
       */
      top_speed: number;
      /** @description The id of what it tows. */
      tow?: string;
      vision: components["schemas"]["FeelVision"];
      /**
       * Format: double
       * @description A weapon works fully or not at all.
       */
      weapon_derate: number;
      /** Format: double */
      weapon_heat: number;
    };
    /** @description What a spectator of one unit sees, hears and feels. `section` and `fields` leave parts out. */
    FeelView: {
      animator_misses: components["schemas"]["AnimatorMiss"][];
      animators: components["schemas"]["FeelAnimator"][];
      audio: components["schemas"]["FeelAudio"];
      /** @description The scripts that have been stopped, in that order. */
      behavior_errors: components["schemas"]["BehaviorError"][];
      /** @description The last 64 calls of `console.log`, oldest first. Absent while there are none. */
      behavior_logs?: components["schemas"]["BehaviorLog"][];
      camera?: components["schemas"]["FeelCamera"];
      /**
       * Format: int64
       * @description The tick.
       */
      frame: number;
      haptics?: components["schemas"]["FeelHaptics"];
      /**
       * @description The mistakes in the look's files as they are now. While there are any, these numbers are of
       *     its last good version. `section` never leaves this out.
       */
      look_errors?: string[];
      particles?: components["schemas"]["FeelParticles"];
      player?: components["schemas"]["FeelPlayer"];
      unit?: components["schemas"]["FeelUnit"];
    };
    FeelVision: {
      /** Format: double */
      arc_degrees: number;
      /**
       * Format: double
       * @description Measured in the same way as the arena's headings.
       */
      heading_degrees: number;
      /** Format: double */
      range_meters: number;
      scanning: boolean;
    };
    FeelVoice: {
      asset: string;
      bus: string;
      /**
       * Format: double
       * @description The distance from the camera. It is 0 unless the voice is spatial.
       */
      distance: number;
      /**
       * Format: double
       * @description The final gain, after the voice's volume, its buses, the rolloff, any fade and the limiter.
       */
      gain: number;
      looped: boolean;
      /** Format: double */
      pitch: number;
      /**
       * Format: double
       * @description How long it has played.
       */
      seconds: number;
      spatial: boolean;
      /** Format: int64 */
      voice: number;
    };
    /** @description A finished match that the server keeps. */
    FinishedMatch: {
      arenaId: string;
      /**
       * Format: int64
       * @description Milliseconds since 1970 began, in UTC.
       */
      endedAtMs: number;
      /** @description From `GET /api/matches/{sessionId}`: the players whose seats your token or key is for. */
      ownPlayerIds?: string[];
      /** @description Absent for a match whose journal could not be read. */
      replayUrl?: string;
      result: components["schemas"]["MatchResult"];
      sessionId: string;
    };
    /**
     * @description Whether a flag is in its place.
     * @enum {string}
     */
    FlagState: "home" | "taken" | "dropped";
    /** @description What everyone knows of a flag. Where it is stays under the fog. */
    FlagStatus: {
      /** @description Its id in `visibleObjects`, and the `fromId` of its beacon. */
      id: string;
      /**
       * Format: double
       * @description While it is `dropped`, how long until it goes back by itself.
       */
      returnsInSeconds?: number;
      /** @description Whether it is in its place. */
      state: components["schemas"]["FlagState"];
      /** @description The team that defends it. */
      team: string;
    };
    /** @enum {string} */
    Flip: "left-right" | "top-bottom";
    /** @enum {string} */
    Footprint: "square" | "irregular";
    /** Format: double */
    Fraction: number;
    /** @description All that one player is told at one moment. */
    Frame: {
      arenaBaseline?: components["schemas"]["Baseline"];
      /** @description Changes whenever the baseline does. */
      arenaBaselineRevision: string;
      /** @description The name that you chose. */
      gaii: string;
      /** @description What your unit perceives. */
      observation: components["schemas"]["Observation"];
      /** @description Your id in this arena, such as `player-1`. */
      playerId: string;
      /** @description Where the match stands. */
      state: components["schemas"]["State"];
    };
    /** @description A seat's frames in a finished match, in order. */
    FramePage: {
      /** @description The first has the baseline and, with `tiles=delta`, all known tiles. */
      frames: components["schemas"]["Frame"][];
      /**
       * Format: int64
       * @description Send it as `tick` for the next page. Absent on the last.
       */
      nextTick?: number;
    };
    FrameReply: {
      frame: components["schemas"]["Frame"];
    };
    /** @description What a map character stands for. */
    Ground: {
      /** Format: double */
      elevationMeters?: number;
      terrain: components["schemas"]["Terrain"];
    };
    HackTarget: boolean | string;
    Health: {
      status: string;
      version: string;
    };
    Identified: {
      arenaId?: string;
      /** @description The account that a key is for. */
      name?: string;
      playerId?: string;
      role: components["schemas"]["TokenRole"];
    };
    /**
     * @description What becomes of a unit that goes down.
     * @enum {string}
     */
    Incapacitation: "permanent" | "respawn-delay" | "none";
    /** @description A projectile that struck the unit. */
    IncomingHit: {
      /**
       * Format: double
       * @description The part of `damage` that the shield took.
       */
      absorbed: number;
      /** @description The player that fired it. Present only when that unit is in sight. */
      attackerId?: string;
      /**
       * Format: double
       * @description What the shot carried, before the shield.
       */
      damage: number;
      /**
       * Format: double
       * @description The direction that it came from.
       */
      fromBearingDegrees: number;
      /**
       * Format: int64
       * @description When it struck.
       */
      tick: number;
    };
    Invite: {
      /** Format: int64 */
      expiresAtMs: number;
      /** @description The code. Only its hash is stored. */
      invite: string;
      /**
       * Format: int32
       * @description How many more accounts it makes.
       */
      uses: number;
    };
    InviteRequest: {
      /**
       * Format: int32
       * @description How long it lasts. 14 when absent.
       */
      days?: number;
      /**
       * Format: int32
       * @description How many accounts it makes. 1 when absent.
       */
      uses?: number;
    };
    JoinRequest: {
      /** @description The player's name: printable characters. */
      gaii: string;
      joinCode?: string;
      /** @description If the arena has a player of this name, adds a number to it, as in `ada #2`, in place of a refusal. */
      renameIfTaken?: boolean;
      /** @description Without one, the player joins the arena's smallest team, if it has teams. */
      team?: string;
    };
    /** @description A seat, and all that its player needs to play. */
    Joined: {
      actionsUrl: string;
      arenaId: string;
      frameUrl: string;
      gaii: string;
      /** @description From `POST /api/play`, for a template in an arena of your own: what another player needs to join it. */
      joinCode?: string;
      playerId: string;
      /** @description Carries the token, so a WebSocket client needs nothing else. */
      streamUrl: string;
      /** @description Null for a player with no team. */
      team: string | null;
      /**
       * @description Shown only here. Send it as `Authorization: Bearer`. It is empty for a seat that the host has reserved
       *     under an account's name, which that account's key opens.
       */
      token: string;
      /** @description From `POST /api/play`: a page that shows what this seat sees, and can do nothing else. */
      watchUrl?: string;
    };
    League: components["schemas"]["LeagueSettings"] & {
      /** @description For the host only, and not in a list of leagues. */
      members?: string[];
      /** @description Whether only its members may play. */
      membersOnly: boolean;
      name: string;
      /** @description Whether anyone may make an account on this server. */
      openRegistration: boolean;
      /** @description The latest season. */
      season: components["schemas"]["Season"];
    };
    /** @description Its replay is at `/api/matches/{sessionId}/replay`, for as long as the server keeps it. */
    LeagueMatch: {
      arenaId: string;
      /**
       * Format: int64
       * @description Absent while it is in play.
       */
      endedAtMs?: number;
      kind: components["schemas"]["LeagueMatchKind"];
      /** @description Whether it is in the ratings. */
      rated: boolean;
      sessionId: string;
      /** @description Two, in the order of their seats. */
      sides: components["schemas"]["LeagueSide"][];
      /** Format: int64 */
      startedAtMs: number;
      template: string;
    };
    /**
     * @description Why a league's match was played.
     * @enum {string}
     */
    LeagueMatchKind: "rated" | "challenge" | "final";
    LeagueMatchPage: {
      /** @description The latest to begin comes first. Those in play are included. */
      matches: components["schemas"]["LeagueMatch"][];
      /** @description Send it as `cursor` for the next page. Absent on the last. */
      nextCursor?: string;
    };
    /** @description One player's season. */
    LeaguePlayer: {
      /** @description Its rated record against the 100 opponents that it has met most. */
      headToHead: components["schemas"]["Rivalry"][];
      /** @description The latest 1,000 points, oldest first. */
      history: components["schemas"]["RatingPoint"][];
      league: string;
      /** @description Its latest 20 finished matches of any kind, the latest first. */
      matches: components["schemas"]["LeagueMatch"][];
      name: string;
      /** Format: int32 */
      season: number;
      /** @description The latest to have played comes first, and is the one in the standings. */
      versions: components["schemas"]["LeagueStanding"][];
    };
    /** @description A new league needs `name`, and `template` or `templates`. A `PATCH` changes the keys that it has. */
    LeagueRequest: {
      /** @description House bots that are rated like anyone else, and are always there to play. */
      anchors?: components["schemas"]["BotKind"][];
      /**
       * Format: int32
       * @description The games in each of the final's series. 3 by default.
       */
      bestOf?: number;
      /** @description When the season closes by itself. A date includes its whole day. Empty for none. */
      endsAt?: string;
      /** @description When the final begins. Empty for as soon as the season has closed. */
      finalAt?: string;
      /**
       * Format: double
       * @description How far behind the final its spectators are. 30 by default.
       */
      finalDelaySeconds?: number;
      /**
       * Format: double
       * @description How long a series waits for each finalist's bot to come. 600 by default.
       */
      finalWaitSeconds?: number;
      /**
       * Format: int32
       * @description How many of the best play the final. 8 by default, and 0 for no final.
       */
      finalists?: number;
      /**
       * Format: int32
       * @description For the whole league. 500 by default.
       */
      matchesAtOnce?: number;
      /**
       * Format: int32
       * @description For each account. 500 by default.
       */
      matchesPerDay?: number;
      /** @description The accounts that may play. With none, every account may. */
      members?: string[];
      /** @description Letters, digits, `-`, `_` and `.`. It cannot be changed. */
      name?: string;
      /**
       * Format: double
       * @description How long a bot has to show up at its seat. 30 by default.
       */
      noShowSeconds?: number;
      /** @description When the season's rated play begins: a date in UTC, or a time such as `2027-01-11T09:00+01:00`. Empty for none. */
      startsAt?: string;
      template?: string;
      /** @description Each match draws one of them. */
      templates?: string[];
      /**
       * Format: double
       * @description For a template with no time bank of its own. 60 by default.
       */
      timeBankSeconds?: number;
      /**
       * Format: double
       * @description What that bank gains in each turn. 1 by default.
       */
      timeIncrementSeconds?: number;
    };
    /** @description A league's settings. `LeagueRequest` says what each is. */
    LeagueSettings: {
      anchors: components["schemas"]["BotKind"][];
      /** Format: int32 */
      bestOf: number;
      /** Format: double */
      finalDelaySeconds: number;
      /** Format: double */
      finalWaitSeconds: number;
      /** Format: int32 */
      finalists: number;
      /** Format: int32 */
      matchesAtOnce: number;
      /** Format: int32 */
      matchesPerDay: number;
      /** Format: double */
      noShowSeconds: number;
      templates: string[];
      /** Format: double */
      timeBankSeconds: number;
      /** Format: double */
      timeIncrementSeconds: number;
    };
    LeagueSide: {
      /** @description Why it forfeited. */
      forfeit?: string;
      name: string;
      verdict?: components["schemas"]["Verdict"];
      version: string;
    };
    /** @description One version of one player. */
    LeagueStanding: {
      /** @description It is a house bot. */
      anchor: boolean;
      /** Format: int32 */
      draws: number;
      /** Format: int32 */
      forfeits: number;
      /** Format: double */
      high: number;
      /**
       * Format: int32
       * @description Forfeits included.
       */
      losses: number;
      /**
       * Format: double
       * @description The ends of the rating's 95% interval.
       */
      low: number;
      name: string;
      /** Format: int32 */
      played: number;
      /** @description It has met too few opponents too few times. It ranks by `low`, or at first below all others. */
      provisional: boolean;
      /**
       * Format: int32
       * @description From 1. It is 0 for a version that a later one has replaced.
       */
      rank: number;
      /**
       * Format: double
       * @description On the Elo scale.
       */
      rating: number;
      version: string;
      /** Format: int32 */
      wins: number;
    };
    /**
     * @description A list of the observation that can overflow between two frames.
     * @enum {string}
     */
    MailList:
      "earlierActionResults" | "incomingHits" | "teamSignals" | "interceptedSignals" | "events";
    /** @description A map is written out as `rows`, or made from the seed as `generate` says. */
    MapEntry: {
      /** @description The ways in which the seed may flip the map, with all that is on it. */
      flip?: components["schemas"]["Flip"][];
      generate?: components["schemas"]["Recipe"];
      /** @description More map characters, one for each key. */
      legend?: {
        [key: string]: components["schemas"]["Ground"];
      };
      rows?: components["schemas"]["Rows"];
      symmetry?: components["schemas"]["Symmetry"];
    };
    MapReply: {
      map: components["schemas"]["MapView"];
    };
    MapView: {
      /** Format: int32 */
      height: number;
      /** @description The meaning of each character in `rows`. */
      legend: {
        [key: string]: components["schemas"]["Ground"];
      };
      rows: string[];
      /** Format: int32 */
      width: number;
    };
    /** @description The first thing in which the winner was better than the second side, and how much each had of it. */
    Margin: {
      criterion: components["schemas"]["Criterion"];
      /** @description Whether the two were level in what the mode ranks by first. */
      isTieBreak: boolean;
      /** Format: double */
      runnerUp: number;
      /** Format: double */
      winner: number;
    };
    /** @description Something that happened in a match, with no fog. */
    MatchEvent:
      | {
          /** @enum {string} */
          type: "started";
        }
      | {
          reason: components["schemas"]["EndReason"];
          /** @enum {string} */
          type: "ended";
        }
      | {
          action: components["schemas"]["ActionType"];
          commandId: components["schemas"]["CommandId"];
          outcome: components["schemas"]["Outcome"];
          playerId: string;
          /** @enum {string} */
          type: "action-failed";
        }
      | {
          /** Format: double */
          absorbed: number;
          attackerId: string;
          /** Format: double */
          damage: number;
          /** Format: double */
          fromBearingDegrees: number;
          playerId: string;
          position: components["schemas"]["Point"];
          /** @enum {string} */
          type: "hit";
        }
      | {
          /** Format: double */
          gained: number;
          playerId: string;
          targetId: string;
          /** @enum {string} */
          type: "siphoned";
        }
      | {
          playerId: string;
          /** @enum {string} */
          type: "overheated";
        }
      | {
          playerId: string;
          /** Format: double */
          speedMetersPerSecond: number;
          /** Format: int32 */
          stunExecutes: number;
          /** @enum {string} */
          type: "hit-wall";
        }
      | {
          /** Format: double */
          meters: number;
          playerId: string;
          /** Format: int32 */
          stunExecutes: number;
          /** @enum {string} */
          type: "landed";
        }
      | {
          playerId: string;
          targetId: string;
          tether: components["schemas"]["Tether"];
          /** @enum {string} */
          type: "tether-ended";
        }
      | {
          /** @description False if it ran out. */
          destroyed: boolean;
          playerId: string;
          /** @enum {string} */
          type: "drone-lost";
        }
      | {
          fromId: string;
          message: string;
          overheardBy: string[];
          position?: components["schemas"]["Point"];
          /** @enum {string} */
          type: "signal";
        }
      | {
          /** @description The players who get the credit for the elimination. Absent if none does. */
          attackerIds?: string[];
          playerId: string;
          position: components["schemas"]["Point"];
          reason: components["schemas"]["DownReason"];
          /** @enum {string} */
          type: "down";
        }
      | {
          playerId: string;
          /** @enum {string} */
          type: "respawned";
        }
      | {
          playerId: string;
          targetId: string;
          /** @enum {string} */
          type: "kicked";
        }
      | {
          /** @description A team's name, else a player's id. */
          side: string;
          /** @enum {string} */
          type: "scored";
        }
      | {
          state: components["schemas"]["FlagState"];
          /** @description The team that defends it. */
          team: string;
          /** @enum {string} */
          type: "flag-changed";
        }
      | {
          /** Format: int32 */
          order: number;
          playerId: string;
          /** @enum {string} */
          type: "checkpoint";
        }
      | {
          text: string;
          /** @enum {string} */
          type: "announced";
        };
    MatchPage: {
      /** @description The latest to end comes first. */
      matches: components["schemas"]["FinishedMatch"][];
      /** @description Send it as `cursor` for the next page. Absent on the last. */
      nextCursor?: string;
    };
    MatchResult: {
      /** @description Why the match was aborted, unless its host did it. */
      abortCause?: string;
      decidedBy?: components["schemas"]["Margin"];
      mode: components["schemas"]["ModeName"];
      name: string;
      /** @description Every player, best first. */
      ranking: components["schemas"]["Standing"][];
      reason: components["schemas"]["EndReason"];
      scenario?: components["schemas"]["ScenarioResult"];
      scoreCounts?: components["schemas"]["Criterion"];
      /** Format: int64 */
      seed: number;
      sessionId: string;
      /** @description Every team, and every player with no team, best first. */
      sides?: components["schemas"]["SideStanding"][];
      stateHash: string;
      /** Format: int64 */
      ticks: number;
      /** @description The player ids of the winning side. Empty for a draw. */
      winners: string[];
    };
    /** @enum {string} */
    ModeName:
      | "sandbox"
      | "last-standing"
      | "control"
      | "territory"
      | "salvage"
      | "race"
      | "football"
      | "capture";
    /** @description The public scoreboard. The three team tables appear once any player has a team. */
    ModeParams: {
      /**
       * Format: int32
       * @description How many units are up.
       */
      aliveCount: number;
      /**
       * Format: double
       * @description In `capture`, how often each flag signals its position to its team, if it does.
       */
      beaconSeconds?: number;
      /** @description In `capture`, every flag. */
      flags?: components["schemas"]["FlagStatus"][];
      incapacitation?: components["schemas"]["Incapacitation"];
      loseCondition?: components["schemas"]["Condition"];
      /** @description What the match is played for. */
      mode: components["schemas"]["ModeName"];
      /**
       * Format: int32
       * @description In `race`: the `order` of this player's next checkpoint, until it has passed them all.
       */
      nextCheckpointOrder?: number;
      /** @description The zones that the mode plays for, unless the arena hides them. */
      objectives: components["schemas"]["Zone"][];
      /**
       * Format: double
       * @description How long a unit stays down, with `respawn-delay` or in an arena that has `respawn`.
       */
      respawnDelaySeconds?: number;
      ring?: components["schemas"]["Ring"];
      scenario?: components["schemas"]["StageView"];
      /** @description Each player's own points, by player id. */
      scores: {
        [key: string]: number;
      };
      /** @description The points that decide the mode, by side: a team's name, or the id of a player with no team. */
      sideScores: {
        [key: string]: number;
      };
      /**
       * Format: int32
       * @description In `salvage`, `football` and `capture`, the score that wins the match, if the arena sets one.
       */
      targetScore?: number;
      /**
       * Format: double
       * @description In `control`, the seconds of holding zones that win the match.
       */
      targetSeconds?: number;
      /**
       * @description By team, from 0 to 1: the share of the goal reached in `control`, `salvage` and `race`, and
       *     otherwise 0.
       */
      teamProgress?: {
        [key: string]: number;
      };
      /**
       * @description By team: eliminations in `last-standing`, deliveries in `salvage`, goals in `football`,
       *     flags in `capture`, and otherwise 0.
       */
      teamScores?: {
        [key: string]: number;
      };
      /** @description By team: the tiles held in `territory`, and otherwise 0. */
      teamTileCounts?: {
        [key: string]: number;
      };
      /**
       * Format: double
       * @description The game time at which the match ends.
       */
      timeLimitSeconds: number;
      /**
       * Format: double
       * @description The game time left until the time limit.
       */
      timeRemainingSeconds: number;
      winCondition?: components["schemas"]["Condition"];
    };
    /** @description A mode's own settings. */
    ModeSettings: {
      /**
       * Format: double
       * @description `capture`: how often a flag signals its position to its team. Default: never.
       */
      beaconSeconds?: number;
      incapacitation?: components["schemas"]["Incapacitation"];
      /**
       * Format: double
       * @description `football`: how long `respawn-delay` lasts. Default: 5.
       */
      respawnDelaySeconds?: number;
      /**
       * Format: double
       * @description `capture`: how long a dropped flag lies before it goes back. Default: 10.
       */
      returnSeconds?: number;
      /**
       * Format: int32
       * @description `salvage`, `football` and `capture`: the score that wins at once. Default: none.
       */
      targetScore?: number;
      /**
       * Format: double
       * @description `control`: the seconds of holding that win. Default: 30.
       */
      targetSeconds?: number;
    };
    /** @description Something that happened to the player or to the match. */
    Notice: components["schemas"]["NoticeKind"] & {
      /** @description The same in words: this notice's line in `events`. */
      text: string;
    };
    /** @description A notice's `type` and its data. A later release may add types, so ignore any that you do not know. */
    NoticeKind:
      | {
          /**
           * Format: int32
           * @description How many players it started with.
           */
          playerCount: number;
          /** @enum {string} */
          type: "match-started";
        }
      | {
          /** @description Why it ended. */
          reason: components["schemas"]["EndReason"];
          /** @enum {string} */
          type: "match-ended";
        }
      | {
          /** @description The player that it hit. */
          targetId: string;
          /** @enum {string} */
          type: "shot-hit";
        }
      | {
          /**
           * Format: double
           * @description The part of `amount` that your shield took.
           */
          absorbed: number;
          /**
           * Format: double
           * @description The energy that it drew, before your shield.
           */
          amount: number;
          /** @description The player that did it. Present only when that unit is in sight. */
          attackerId?: string;
          /** @enum {string} */
          type: "siphoned";
        }
      | {
          /**
           * Format: double
           * @description What your reserve gained.
           */
          amount: number;
          /** @description The player or the energy cell that it came from. */
          sourceId: string;
          /** @enum {string} */
          type: "energy-gained";
        }
      | {
          /** @enum {string} */
          type: "overheated";
        }
      | {
          /**
           * Format: double
           * @description Your speed straight into it.
           */
          speedMetersPerSecond: number;
          /**
           * Format: int32
           * @description The partial stun that it gave.
           */
          stunExecutes: number;
          /** @enum {string} */
          type: "hit-wall";
        }
      | {
          /**
           * Format: double
           * @description How far you fell.
           */
          meters: number;
          /**
           * Format: int32
           * @description The full stun that it gave.
           */
          stunExecutes: number;
          /** @enum {string} */
          type: "landed";
        }
      | {
          /** @description Why it ended. */
          reason: components["schemas"]["TetherEndReason"];
          /** @description The object or the corpse at its other end. */
          targetId: string;
          /** @description Which of the two ended. */
          tether: components["schemas"]["Tether"];
          /** @enum {string} */
          type: "tether-ended";
        }
      | {
          /** @description True if it was shot down, and false if it ran out. */
          destroyed: boolean;
          /** @description The id that it had in your `visibleDrones`. */
          droneId: string;
          /** @enum {string} */
          type: "drone-lost";
        }
      | {
          /** @enum {string} */
          type: "respawned";
        }
      | {
          /** @description The ball. Present only when it is in sight. */
          targetId?: string;
          /** @enum {string} */
          type: "kicked";
        }
      | {
          /** @description The team's name, or the id of a player with no team. */
          side: string;
          /** @enum {string} */
          type: "scored";
        }
      | {
          /** @description How it is now. */
          state: components["schemas"]["FlagState"];
          /** @description The team that defends it. */
          team: string;
          /** @enum {string} */
          type: "flag-changed";
        }
      | {
          /**
           * Format: int32
           * @description The checkpoint's `order`.
           */
          order: number;
          /** @enum {string} */
          type: "checkpoint-passed";
        }
      | {
          /** @description Why it went down. */
          reason: components["schemas"]["DownReason"];
          /** @enum {string} */
          type: "down";
        }
      | {
          /** @description The player whose unit it was. */
          playerId: string;
          /** @enum {string} */
          type: "player-down";
          /** @description Whether that player left the match. */
          withdrew: boolean;
        }
      | {
          /**
           * Format: int32
           * @description How many more commands it will halve.
           */
          executesRemaining: number;
          /** @enum {string} */
          type: "stunned";
        }
      | {
          /**
           * Format: int32
           * @description How many more commands it will discard.
           */
          executesRemaining: number;
          /** @enum {string} */
          type: "full-stunned";
        }
      | {
          /** @description What the scenario tells the players. It may be empty. */
          briefing: string;
          /** @description The stage's name. */
          name: string;
          /** @description What wins the stage, in words. */
          objective: string;
          /**
           * Format: int32
           * @description The stage's number, counted from 1.
           */
          stage: number;
          /**
           * Format: int32
           * @description How many stages the scenario has.
           */
          stageCount: number;
          /** @enum {string} */
          type: "stage-begun";
        }
      | {
          /** @description The stage's name. */
          name: string;
          /** @enum {string} */
          type: "stage-passed";
        }
      | {
          /** @description Why, in the words of the match's result. */
          reason: string;
          /** @enum {string} */
          type: "stage-failed";
        }
      | {
          /** @enum {string} */
          type: "announcement";
        }
      | {
          /** @description False if turns no longer wait for you, until you send a command or reconnect. */
          stillAwaited: boolean;
          /**
           * Format: int64
           * @description The turn that you missed.
           */
          turn: number;
          /** @enum {string} */
          type: "turn-missed";
        }
      | {
          /**
           * Format: int64
           * @description The tick that the match goes on from.
           */
          tick: number;
          /** @enum {string} */
          type: "server-restarted";
        }
      | {
          /**
           * Format: int64
           * @description How many items were dropped. After `lastFrameId`, there may have been more.
           */
          count: number;
          /** @description The field of the observation that lost items. */
          list: components["schemas"]["MailList"];
          /** @enum {string} */
          type: "mail-lost";
        }
      | {
          /**
           * Format: double
           * @description For how long, by the wall clock.
           */
          seconds: number;
          /** @enum {string} */
          type: "stalled";
        }
      | {
          /**
           * Format: int64
           * @description The limit for one seat.
           */
          bytesPerSecond: number;
          /** @enum {string} */
          type: "frames-throttled";
        }
      | {
          /** @enum {string} */
          type: "drawings-thinned";
        };
    ObjectEntry: components["schemas"]["Site"] & {
      /**
       * Format: double
       * @description What an energy cell holds. Default: 50.
       */
      energy?: number;
      /** @description Default: the kind and the tile, such as `crate-4-7`. */
      id?: string;
      kind: components["schemas"]["ObjectKind"];
      /**
       * Format: double
       * @description Default: by kind.
       */
      massKg?: number;
      /**
       * Format: double
       * @description Default: by kind.
       */
      radiusMeters?: number;
      /** @description The team of a corpse or a flag. */
      team?: string;
    };
    /** @enum {string} */
    ObjectKind: "crate" | "tow-target" | "energy-cell" | "ball" | "corpse" | "flag";
    /** @description What one unit perceives, and its mail since the previous frame. */
    Observation: {
      /** @description One for each action of the last command that ran since the previous frame. */
      actionResults: components["schemas"]["ActionResult"][];
      /** @description The allowed actions, the scoreboard and the zones. */
      arena: components["schemas"]["ArenaView"];
      /** @description How each of your unit's actuators is doing. */
      capabilities: components["schemas"]["Capabilities"];
      /** @description What your unit is touching. */
      contacts: components["schemas"]["Contacts"];
      /** @description Results of the commands before it that no frame has carried. */
      earlierActionResults?: components["schemas"]["ActionResult"][];
      /** @description What happened since the previous frame, as lines for people. Programs read `notices`. */
      events: string[];
      /** @description The shots that struck your unit since the previous frame. */
      incomingHits: components["schemas"]["IncomingHit"][];
      /** @description Present while `self.hackingCorpseId` is set, or while it holds items. */
      interceptedSignals?: components["schemas"]["Signal"][];
      /** @description With `tiles=ascii`, the known map as text rows; `?` is a tile not yet seen. */
      map?: string[];
      /** @description The lines of `events` as data, except those that `actionResults` and `incomingHits` cover. */
      notices: components["schemas"]["Notice"][];
      /** @description Your own unit. */
      self: components["schemas"]["SelfView"];
      /** @description The signals sent to your team since the previous frame. */
      teamSignals: components["schemas"]["Signal"][];
      /** @description Your living teammates, wherever they are. Empty while your unit is down. */
      teammates: components["schemas"]["Teammate"][];
      /** @description The corpses in sight. */
      visibleCorpses: components["schemas"]["Corpse"][];
      /** @description The drones in sight, and your own wherever they are. */
      visibleDrones: components["schemas"]["Drone"][];
      /** @description The objects in sight. */
      visibleObjects: components["schemas"]["ArenaObject"][];
      /** @description The other living units in sight. */
      visiblePlayers: components["schemas"]["VisiblePlayer"][];
      /** @description The shots in sight. */
      visibleProjectiles: components["schemas"]["Projectile"][];
      /**
       * @description The tiles that your unit has seen: all, the new and changed ones, or none, as the `tiles`
       *     option asks.
       */
      visibleTiles: components["schemas"]["Tile"][];
    };
    /**
     * @description What a unit can touch.
     * @enum {string}
     */
    Obstacle: "wall" | "rift-wall" | "ledge" | "player" | "corpse" | "object";
    /** @description What a list of arenas lacks. */
    Omitted: {
      /** @description The open arenas whose node is silent, that wait for a node, that are being resumed, or that cannot be read. */
      arenaIds: string[];
      /**
       * Format: int32
       * @description How many of a cluster's nodes did not answer in time.
       */
      silentNodes: number;
    };
    /** @enum {string} */
    Outcome:
      | "ok"
      | "blocked"
      | "full-stunned"
      | "not-allowed"
      | "insufficient-energy"
      | "overheated"
      | "cooling-down"
      | "no-target"
      | "out-of-range"
      | "target-busy"
      | "limit-reached";
    /** @enum {string} */
    Phase: "lobby" | "live" | "paused" | "ended";
    /** @description A point on the map. It may have a `z`, which is ignored, so that a frame's `position` will do. */
    Place: {
      /** Format: double */
      x: number;
      /** Format: double */
      y: number;
      /** Format: double */
      z?: number;
    };
    PlaceChoice: string | components["schemas"]["DrawnPlace"];
    PlaceNames: string | string[];
    PlayRequest: {
      /** @description The player's name: printable characters. */
      gaii: string;
      /** @description With true, the match is on the lockstep clock, and each turn waits up to 10 minutes. */
      lockstep?: boolean;
      opponent?: components["schemas"]["BotKind"];
      /**
       * Format: int32
       * @description The match starts when it has this many players. The others join with its `joinCode`. Default: 1.
       */
      players?: number;
      /**
       * @description If the lobby has a player of this name, adds a number to it, as in `ada #2`. Otherwise you get
       *     a new lobby.
       */
      renameIfTaken?: boolean;
      team?: string;
      /** @description Without one, a duel against a house bot starts at once. */
      template?: string;
      /**
       * Format: double
       * @description With `lockstep`, the length of a turn: a multiple of 0.05. Default: the template's if it is
       *     lockstep, else 1.
       */
      turnSeconds?: number;
    };
    /** @description Another unit, as it looks from outside. */
    Player: {
      /**
       * Format: double
       * @description The radius of its body.
       */
      bodyRadiusMeters: number;
      /** @description Its class, if it has one: a key of `arenaBaseline.classes`. */
      class?: string;
      /** @description The name that its player chose. */
      gaii: string;
      /** @description The player id, such as `player-2`. */
      id: string;
      /**
       * Format: double
       * @description The heading of its legs: 0 is +x and 90 is +y.
       */
      movementFacingDegrees: number;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /** @description Whether its shield is up. */
      shielded: boolean;
      /** @description Its team. Absent for a player with no team. */
      team?: string;
      /**
       * Format: double
       * @description The heading of its torso, along which it looks and shoots.
       */
      torsoFacingDegrees: number;
      /** @description The body that it is towing. Present only when that is in sight too. */
      towingId?: string;
      /** @description Its velocity, in metres per second. */
      velocity: components["schemas"]["Point"];
    };
    PlayerSummary: {
      bot?: components["schemas"]["BotKind"];
      gaii: string;
      playerId: string;
      /** @description Null for a player with no team. */
      team: string | null;
    };
    /** @description A point on the map, or a velocity. `x` grows to the right and `y` downward. */
    Point: {
      /**
       * Format: double
       * @description Grows to the right.
       */
      x: number;
      /**
       * Format: double
       * @description Grows downward.
       */
      y: number;
    };
    /** @description A point on the map with its height, in metres. */
    Position: {
      /**
       * Format: double
       * @description Grows to the right. A tile's centre is at a whole number.
       */
      x: number;
      /**
       * Format: double
       * @description Grows downward. A tile's centre is at a whole number.
       */
      y: number;
      /**
       * Format: double
       * @description The height.
       */
      z: number;
    };
    /** @description A kind of particle. */
    Preset: {
      /** @description The colour, as `#rrggbb`. */
      color: string;
      /**
       * Format: double
       * @description The downward acceleration, in m/s².
       */
      gravity?: number;
      /**
       * Format: int32
       * @description The most particles in one burst, or alive from one emitter.
       */
      pool: number;
      /**
       * Format: double
       * @description The lifetime of each particle.
       */
      seconds: number;
      /**
       * Format: double
       * @description The size, in metres.
       */
      size: number;
      /**
       * Format: double
       * @description The speed, in m/s, in any direction.
       */
      speed: number;
    };
    /** @description A shot in flight. */
    Projectile: {
      /** @description Numbered in the order that this observer first saw them. */
      id: string;
      /** @description Whether the observer fired it. */
      own: boolean;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /** @description Its velocity, in metres per second. */
      velocity: components["schemas"]["Point"];
    };
    ProjectileView: {
      /** Format: double */
      damage: number;
      id: string;
      ownerId: string;
      position: components["schemas"]["Position"];
      velocity: components["schemas"]["Point"];
    };
    /** @description A match to play, or why there is none yet. */
    QueueReply: {
      arenaId?: string;
      kind?: components["schemas"]["LeagueMatchKind"];
      opponent?: string;
      /** @description Play all of them: a team arena has several. With none, ask again at once. */
      seats: components["schemas"]["Joined"][];
      sessionId?: string;
      /** @description The version that the match counts for: the one that was waiting when it was paired. */
      version?: string;
      /** @description With no seats: what is being waited for, in words. */
      waiting?: string;
    };
    QueueRequest: {
      /** @description A random text that a program keeps while it runs. A request with another takes its place in the queue. */
      instance?: string;
      /** @description Each version of a bot has its own rating. `default` when absent. */
      version?: string;
    };
    /** @description The command is queued. Its results come in a frame. */
    Queued: {
      commandId: components["schemas"]["CommandId"];
    };
    /** @description A command that a step has run, as an onlooker is shown it. */
    RanCommand: {
      actions: components["schemas"]["Action"][];
      commandId: components["schemas"]["CommandId"];
      debug?: components["schemas"]["DebugDrawing"];
      /**
       * Format: int64
       * @description The tick at which its step ended.
       */
      tick: number;
    };
    /** @description A rating as it was fitted at one time. */
    RatingPoint: {
      /** Format: int64 */
      atMs: number;
      /** Format: double */
      high: number;
      /** Format: double */
      low: number;
      /** Format: int32 */
      played: number;
      /** Format: double */
      rating: number;
      version: string;
    };
    /** @description How to generate a map from the match's seed. */
    Recipe: {
      features?: components["schemas"]["Feature"][];
      footprint?: components["schemas"]["Footprint"];
      /**
       * Format: int32
       * @description Default: the width.
       */
      height?: number;
      style?: components["schemas"]["Style"];
      symmetry?: components["schemas"]["Symmetry"];
      /**
       * Format: double
       * @description Roughly the share of the inside that is wall. Default: by style.
       */
      wallDensity?: number;
      /**
       * Format: int32
       * @description Default: 32.
       */
      width?: number;
    };
    /** @description A refusal. */
    Refusal: {
      error: components["schemas"]["Error"];
      /** @description Always false. */
      ok: boolean;
    };
    /** @description A rectangle, with its edges. An edge that is left out is the map's. */
    Region: {
      /** Format: int32 */
      maxX?: number;
      /** Format: int32 */
      maxY?: number;
      /** Format: int32 */
      minX?: number;
      /** Format: int32 */
      minY?: number;
    };
    /** @description The client's own name for a command: text of up to 128 characters, or a whole number. */
    RequestId: string | number;
    /** @description A unit that goes down lies as a corpse for a while, and then restarts at its spawn. */
    Respawn: {
      /** Format: double */
      delaySeconds: number;
      /**
       * Format: int32
       * @description How many times each unit can come back. Default: any number.
       */
      limit?: number;
    };
    /**
     * @description A circle that closes at a steady rate. A unit outside it loses energy, and gains none from wells or
     *     `recover`.
     */
    Ring: {
      /**
       * Format: double
       * @description The energy that a unit outside it loses each second.
       */
      drainPerSecond: number;
      /**
       * Format: double
       * @description Its radius once it has closed.
       */
      endRadiusMeters: number;
      /**
       * Format: double
       * @description How long until it has closed, or 0.
       */
      endsInSeconds: number;
      /** @description Where its centre is. That never moves. */
      position: components["schemas"]["Point"];
      /**
       * Format: double
       * @description Its radius now.
       */
      radiusMeters: number;
      /**
       * Format: double
       * @description How long until it starts to close, or 0.
       */
      startsInSeconds: number;
    };
    /** @description A circle that closes on a point, by default the map's centre. Outside it a unit loses energy. */
    RingEntry: components["schemas"]["Site"] & {
      /**
       * Format: double
       * @description The energy that a unit outside it loses each second.
       */
      drainPerSecond: number;
      /** Format: double */
      endRadiusMeters: number;
      /**
       * Format: double
       * @description When it has closed.
       */
      endSeconds: number;
      /**
       * Format: double
       * @description Default: as far as the furthest corner of the map.
       */
      startRadiusMeters?: number;
      /**
       * Format: double
       * @description When it starts to close.
       */
      startSeconds: number;
    };
    Rivalry: {
      /** Format: int32 */
      draws: number;
      /** Format: int32 */
      losses: number;
      opponent: string;
      /** Format: int32 */
      wins: number;
    };
    /** @description The map, one character a tile: one string, or a list of strings. */
    Rows: string | string[];
    ScenarioResult: {
      passed: boolean;
      /** @description Every stage, also those never reached. */
      stages: components["schemas"]["StageResult"][];
    };
    ScriptedSignal: {
      message: string;
      place?: components["schemas"]["PlaceChoice"];
      position?: components["schemas"]["Point"];
      team: string;
    };
    Season: {
      /** @description The winner of its final. */
      champion?: string;
      /** Format: int64 */
      closedAtMs?: number;
      /** Format: int64 */
      endsAtMs?: number;
      /**
       * Format: int64
       * @description When its final begins, if that is known.
       */
      finalAtMs?: number;
      /**
       * Format: int64
       * @description How many rated matches it has had.
       */
      matches: number;
      /**
       * Format: int32
       * @description From 1.
       */
      number: number;
      phase: components["schemas"]["SeasonPhase"];
      /**
       * Format: int64
       * @description Milliseconds since 1970 began, in UTC.
       */
      startsAtMs?: number;
    };
    /** @enum {string} */
    SeasonPhase: "upcoming" | "open" | "final" | "closed";
    SeasonRequest: {
      endsAt?: string;
      finalAt?: string;
      /** @description As in `LeagueRequest`. */
      startsAt?: string;
    };
    SeatEntry: {
      bot?: components["schemas"]["BotKind"];
      gaii: string;
      team?: string;
    };
    Secret:
      | {
          /** @description A made-up word of this many letters. */
          letters: components["schemas"]["WordLength"];
        }
      | {
          /** @description Secrets with the same list get different items, while any are left. */
          oneOf: string[];
        };
    /** @description The player's own unit. */
    SelfView: {
      /** @description False while the unit is down. */
      alive: boolean;
      /** @description Its class, if it has one. */
      class?: string;
      /**
       * Format: double
       * @description Its fuel, ammunition and health. At 0 the unit is down.
       */
      energyReserve: number;
      /**
       * Format: int32
       * @description How many of its next commands will be discarded.
       */
      fullStunExecutesRemaining: number;
      /** @description The name that its player chose. */
      gaii: string;
      /** @description False while it is falling. */
      grounded: boolean;
      /** @description The corpse that it is hacking. */
      hackingCorpseId?: string;
      /** @description The player id, such as `player-2`. */
      id: string;
      lastActionDebug?: components["schemas"]["ActionDebug"];
      lastContactFeedback?: components["schemas"]["ContactFeedback"];
      /**
       * Format: double
       * @description The heading of its legs: 0 is +x and 90 is +y.
       */
      movementFacingDegrees: number;
      /** @description Whether the weapon is too hot to fire. */
      overheated: boolean;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /**
       * Format: double
       * @description The weapon's heat. Each shot adds its energy.
       */
      projectHeat: number;
      /** @description Whether a `recover` action is in force. */
      recovering: boolean;
      /**
       * Format: double
       * @description The lesser of `maxSightRangeMeters` and the map's diagonal.
       */
      resolvedMaxSightRangeMeters: number;
      /**
       * Format: double
       * @description Present while the unit waits to come back, where units come back.
       */
      respawnSecondsRemaining?: number;
      /**
       * Format: int32
       * @description How many more times it can come back, in an arena that limits that.
       */
      respawnsRemaining?: number;
      /**
       * Format: double
       * @description How long its scan still lasts, or 0.
       */
      scanSecondsRemaining: number;
      /**
       * Format: double
       * @description The damage that its shield can still absorb.
       */
      shieldEnergy: number;
      /**
       * Format: int32
       * @description How many of its next commands will have half their effect.
       */
      stunExecutesRemaining: number;
      /** @description Its team. Absent for a player with no team. */
      team?: string;
      /**
       * Format: double
       * @description The heading of its torso, along which it looks and shoots.
       */
      torsoFacingDegrees: number;
      /** @description The object or the corpse that it is towing. */
      towingId?: string;
      /** @description Its velocity, in metres per second. */
      velocity: components["schemas"]["Point"];
      /**
       * Format: double
       * @description The width of its cone of vision, which a scan changes. 0 while it is down.
       */
      visionArcDegrees: number;
      /**
       * Format: double
       * @description The reach of its cone of vision, which a scan changes. 0 while it is down.
       */
      visionRangeMeters: number;
    };
    ServerMessage:
      | {
          frame: components["schemas"]["Frame"];
          /** @enum {string} */
          type: "player-frame";
        }
      | {
          commandId: components["schemas"]["CommandId"];
          requestId?: components["schemas"]["RequestId"];
          /** @enum {string} */
          type: "ack";
        }
      | {
          error: components["schemas"]["Error"];
          requestId?: components["schemas"]["RequestId"];
          /** @enum {string} */
          type: "error";
        }
      | {
          result: components["schemas"]["MatchResult"];
          /** @enum {string} */
          type: "match-ended";
        }
      | {
          /** @enum {string} */
          type: "world";
          world: components["schemas"]["WorldView"];
        }
      | {
          commands: components["schemas"]["RanCommand"][];
          frame: components["schemas"]["Frame"];
          /** @enum {string} */
          type: "onlook";
        };
    /** @description A team's place in a result, or that of a player with no team. */
    SideStanding: {
      /** Format: int32 */
      rank: number;
      /**
       * Format: double
       * @description It need not be the sum of its players' scores: an own goal counts for no player.
       */
      score: number;
      /** @description The team's name, else the player's id. */
      side: string;
    };
    /** @description A message to a team. */
    Signal: {
      /** @description The player that sent it, or `scenario`. */
      fromId: string;
      /** @description The sender's text. */
      message: string;
      position?: components["schemas"]["Point"];
      /**
       * Format: int64
       * @description When it was sent.
       */
      tick: number;
    };
    /** @description Where something is: `x` and `y`, or a `place`. */
    Site: {
      place?: components["schemas"]["PlaceChoice"];
      /** Format: double */
      x?: number;
      /** Format: double */
      y?: number;
    };
    Spawn: components["schemas"]["Site"] & {
      /** @description A name from `classes`. */
      class?: string;
      /**
       * Format: double
       * @description Default: `maxEnergy`.
       */
      energy?: number;
      /**
       * Format: double
       * @description Default: 0, or with a `place` toward the centre of the map.
       */
      facingDegrees?: number;
      team?: string;
    };
    /** @description The unit that spectators follow. */
    Spectated: {
      playerId: string;
    };
    /**
     * @description Who may watch an arena through its fog.
     * @enum {string}
     */
    Spectators: "token" | "public";
    Spot: {
      /** Format: double */
      x: number;
      /** Format: double */
      y: number;
    };
    Stage: {
      /** @description What the players are told when the stage begins. */
      briefing?: string;
      lose?: components["schemas"]["Condition"];
      /** @description Default: `Stage 1`, `Stage 2` and so on. */
      name?: string;
      /** @description What wins the stage, in words. Default: made from `win`. */
      objective?: string;
      /** @description What changes when the stage begins, in order. */
      onStart?: components["schemas"]["Effect"][];
      /**
       * Format: double
       * @description The world stands still this long first, for the briefing to be read. Default: 0.
       */
      pauseSeconds?: number;
      /** @description Texts that the seed draws. `{name}` stands for one in any stage's texts and conditions. */
      secrets?: {
        [key: string]: components["schemas"]["Secret"];
      };
      /**
       * Format: double
       * @description Default: only the arena's limit.
       */
      timeLimitSeconds?: number;
      win: components["schemas"]["Condition"];
    };
    StageCamera: {
      /**
       * Format: double
       * @description How far to fade the spectated unit away.
       */
      fade: number;
      forward: [number, number, number];
      /** Format: double */
      fov_y: number;
      /** Format: double */
      near: number;
      position: [number, number, number];
    };
    StageEmitter: {
      /**
       * Format: int64
       * @description The number of particles emitted so far.
       */
      emitted: number;
      entity: string;
      position: [number, number, number];
      preset: string;
    };
    StageEntity: {
      hack?: string;
      id: string;
      /**
       * @description Ten numbers for each node, relative to its parent: translation, rotation, scale. Only the 48
       *     rigs nearest the camera have it.
       */
      joints?: number[];
      /** @description `unit`, `corpse`, `drone`, `prop`, or an object's kind. */
      kind: string;
      model?: string;
      name: string;
      /** @description The player of a corpse or a drone. */
      owner?: string;
      /** @description Where to draw its model, with any offset that its script has set. */
      position: [number, number, number];
      /** Format: double */
      radius: number;
      rotation: [number, number, number, number];
      /** Format: double */
      scale: number;
      /** Format: double */
      shield?: number;
      team?: string;
      tow?: string;
    };
    StageMessage: {
      stage: components["schemas"]["StageStep"];
      /** @enum {string} */
      type: "stage";
    };
    StageModel: {
      /** @description The file's index of each node that an entity's `joints` poses. */
      nodes: number[];
    };
    /** @description Steps of a finished match's stage, one for each 3 ticks. */
    StagePage: {
      /**
       * Format: int64
       * @description Send it as `tick` for the next page. Absent on the last.
       */
      nextTick?: number;
      /** @description The first has the `setup` and the `map`. */
      steps: components["schemas"]["StageStep"][];
    };
    StageResult: {
      name: string;
      passed: boolean;
      /** @description Why it was not passed. */
      reason?: string;
      /**
       * Format: double
       * @description Game time, without the stage's pause.
       */
      seconds: number;
    };
    /** Format: double */
    StageSeconds: number;
    StageSetup: {
      /** @description Append a file's name to this to get the file's URL. */
      assetsUrl: string;
      look: string;
      models: {
        [key: string]: components["schemas"]["StageModel"];
      };
      particles: {
        [key: string]: components["schemas"]["Preset"];
      };
      /** @description It changes with the look's files, which must then be fetched again. */
      revision: string;
      sounds: string[];
    };
    StageShot: {
      id: string;
      owner: string;
      position: [number, number, number];
      velocity: [number, number, number];
    };
    StageStep: {
      /** @description Since the last message. */
      bursts: components["schemas"]["FeelEmit"][];
      camera?: components["schemas"]["StageCamera"];
      emitters: components["schemas"]["StageEmitter"][];
      ended: boolean;
      entities: components["schemas"]["StageEntity"][];
      /** Format: int64 */
      frame: number;
      map?: components["schemas"]["MapView"];
      ring?: components["schemas"]["Ring"];
      /** @description Since the last message. */
      rumbles: components["schemas"]["FeelRumble"][];
      sessionId: string;
      setup?: components["schemas"]["StageSetup"];
      shots: components["schemas"]["StageShot"][];
      /** @description The spectated unit's id. */
      unit: string;
      /** @description All the voices that are playing now. */
      voices: components["schemas"]["StageVoice"][];
      /** @description In the arena's coordinates. */
      zones: components["schemas"]["Zone"][];
    };
    /** @description The stage that is being played. */
    StageView: {
      /** @description What the scenario tells the players. It may be empty. */
      briefing: string;
      /** @description The stage's name. */
      name: string;
      /** @description What wins the stage, in words. */
      objective: string;
      /**
       * Format: double
       * @description The game time left until the stage fails: by its own limit, or by the arena's if that is sooner.
       */
      secondsRemaining: number;
      /**
       * Format: int32
       * @description The stage's number, counted from 1.
       */
      stage: number;
      /**
       * Format: int32
       * @description How many stages the scenario has.
       */
      stageCount: number;
      /** @description What loses the stage, in words, if it has a `lose`. */
      warning?: string;
    };
    StageVoice: components["schemas"]["FeelVoice"] & {
      /**
       * Format: double
       * @description From -1 on the left to 1 on the right.
       */
      pan: number;
    };
    Standing: {
      alive: boolean;
      /** Format: double */
      damageDealt: number;
      /** Format: double */
      damageTaken: number;
      downReason?: components["schemas"]["DownReason"];
      /** Format: int64 */
      downTick?: number;
      /** Format: int32 */
      eliminations: number;
      energy?: components["schemas"]["EnergyUse"];
      /** @description How many of its actions failed while it was up, by outcome. Absent if none did. */
      failedCommands?: {
        [key: string]: number;
      };
      /** @description Why the player was put out of the match: its time ran out or, with no server, its program failed. */
      forfeit?: string;
      gaii: string;
      playerId: string;
      /**
       * Format: int32
       * @description 1 is best. Teammates, and sides that tie, share a rank.
       */
      rank: number;
      /** Format: double */
      score: number;
      team?: string;
    };
    Standings: {
      /** @description Whether the season is closed, and this table will not change. */
      frozen: boolean;
      league: string;
      /**
       * Format: int64
       * @description How many results the table was fitted to.
       */
      matches: number;
      /** Format: int32 */
      season: number;
      /** @description Best first. Each player has one row, for the version that it played last. */
      standings: components["schemas"]["LeagueStanding"][];
      /**
       * Format: int32
       * @description How many rows there are on all pages.
       */
      total: number;
    };
    /** @description Where a match stands. */
    State: {
      /** @description On the lockstep clock, whether the turn waits for this player's command. */
      awaitingYou?: boolean;
      /**
       * Format: int64
       * @description In a player's frame: a number that rises with each of the seat's frames, with gaps. Send the last
       *     one that you read as `lastFrameId`, and no mail is lost.
       */
      frameId?: number;
      /**
       * Format: int32
       * @description 1 for an arena's first match; each rematch adds one.
       */
      generation: number;
      /** @description Whether the match is waiting, running, paused or over. */
      phase: components["schemas"]["Phase"];
      /** @description The id of this match. A rematch has a new one. */
      sessionId: string;
      /**
       * Format: int64
       * @description Physics ticks since the start, at 60 per second of game time.
       */
      tick: number;
      /**
       * Format: double
       * @description With a time bank, the real time that this player has left to think.
       */
      timeBankSeconds?: number;
      /**
       * Format: double
       * @description Game time since the start.
       */
      timeSeconds: number;
      /**
       * Format: int64
       * @description On the lockstep clock, the turn that runs next. The first is 1.
       */
      turn?: number;
    };
    /** @description Any of the `agentStats` by name, or `agentStats` and `towParams` as an arena has them. */
    StatsChange: components["schemas"]["AgentStatsPatch"] & {
      agentStats?: components["schemas"]["AgentStatsPatch"];
      towParams?: components["schemas"]["TowParamsPatch"];
    };
    StepRequest: {
      /**
       * Format: int32
       * @description 1 when absent.
       */
      steps?: number;
    };
    /** @enum {string} */
    Style: "open" | "rooms" | "caves" | "maze";
    /** @enum {string} */
    Symmetry: "none" | "mirror" | "rotate";
    /** @description A living unit of the observer's team. */
    Teammate: {
      /** @description Its class, if it has one: a key of `arenaBaseline.classes`. */
      class?: string;
      /**
       * Format: double
       * @description The energy that it has left.
       */
      energyReserve: number;
      /** @description The name that its player chose. */
      gaii: string;
      /** @description The player id, such as `player-2`. */
      id: string;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /**
       * Format: double
       * @description The heading of its torso, along which it looks and shoots.
       */
      torsoFacingDegrees: number;
    };
    /** @description A template, with its map. */
    TemplatePreview: components["schemas"]["TemplateSummary"] & {
      /**
       * @description Whether each seed generates its own map. This one is then only a sample. A written map may still be
       *     flipped by the seed, and have its spawns and zones drawn.
       */
      generated: boolean;
      map: components["schemas"]["MapView"];
      spawns: components["schemas"]["Point"][];
      zones: components["schemas"]["Zone"][];
    };
    TemplateSummary: {
      autoStart: boolean;
      clock: components["schemas"]["Clock"];
      description: string;
      fillWithBots?: components["schemas"]["BotKind"];
      /** @description Whether the template has a seed of its own. Otherwise each match draws one. */
      fixedSeed: boolean;
      /** @description Whether a seat takes a join code, or is reserved. */
      invitationOnly: boolean;
      /** Format: double */
      lobbySeconds: number;
      /** Format: int32 */
      mapHeight: number;
      /** Format: int32 */
      mapWidth: number;
      /** Format: int32 */
      maxPlayers: number;
      /** Format: int32 */
      minPlayers: number;
      mode: components["schemas"]["ModeName"];
      name: string;
      scenario: boolean;
      /** Format: double */
      spectatorDelaySeconds: number;
      spectators: components["schemas"]["Spectators"];
      teams: string[];
      /** Format: double */
      timeLimitSeconds: number;
    };
    /** @enum {string} */
    Terrain:
      | "floor"
      | "wall"
      | "rift-wall"
      | "gap"
      | "elevated-platform"
      | "ramp"
      | "slick"
      | "rubble"
      | "energy-well"
      | "hazard";
    /**
     * @description What ties a unit to another body.
     * @enum {string}
     */
    Tether: "tow" | "hack";
    /**
     * @description Why a tow or a hack ended.
     * @enum {string}
     */
    TetherEndReason:
      | "delivered"
      | "play-restarted"
      | "stunned"
      | "hit"
      | "fell"
      | "target-fell"
      | "target-gone"
      | "out-of-range"
      | "insufficient-energy";
    /** @description A tile as a unit last saw it. */
    Tile: {
      /** @description True for walls and rift-walls. A floor over 0.5 m above the unit's stops it too. */
      blocksMovement: boolean;
      /**
       * Format: double
       * @description The height of its floor. Absent when 0.
       */
      elevationMeters?: number;
      /** @description Who holds the tile, in a mode where tiles are held. */
      ownerId?: string;
      /** @description What the tile is made of. */
      terrain: components["schemas"]["Terrain"];
      /**
       * Format: int32
       * @description The column, counted from 0 at the left.
       */
      x: number;
      /**
       * Format: int32
       * @description The row, counted from 0 at the top.
       */
      y: number;
    };
    TileChange: components["schemas"]["Site"] & {
      /**
       * Format: double
       * @description Default: 0.
       */
      elevationMeters?: number;
      terrain: components["schemas"]["Terrain"];
    };
    /**
     * @description Which of the known tiles a frame carries.
     * @enum {string}
     */
    TilesMode: "all" | "delta" | "none" | "ascii";
    /** @description An event, with the tick at which the step or the change that brought it ended. */
    TimedEvent: components["schemas"]["MatchEvent"] & {
      /** Format: int64 */
      tick: number;
    };
    /**
     * @description What a token is good for.
     * @enum {string}
     */
    TokenRole: "anonymous" | "host" | "player" | "spectator" | "onlooker" | "account";
    /** @description How towing works. */
    TowParams: {
      /**
       * Format: double
       * @description How near a body must be to begin a tow, centre to centre.
       */
      attachRangeMeters: number;
      /**
       * Format: double
       * @description The energy that a tow uses.
       */
      energyCostPerSecond: number;
      /**
       * Format: double
       * @description The mass of the heaviest body that can be towed.
       */
      maxMassKg: number;
      /**
       * Format: double
       * @description The length that the rope is wound in to.
       */
      ropeLengthMeters: number;
      /**
       * Format: double
       * @description What top speed is multiplied by while towing.
       */
      speedFactor: number;
    };
    /** @description The `towParams` to change; the others stay as they are. */
    TowParamsPatch: {
      /**
       * Format: double
       * @description How near a body must be to begin a tow, centre to centre.
       */
      attachRangeMeters?: number;
      /**
       * Format: double
       * @description The energy that a tow uses.
       */
      energyCostPerSecond?: number;
      /**
       * Format: double
       * @description The mass of the heaviest body that can be towed.
       */
      maxMassKg?: number;
      /**
       * Format: double
       * @description The length that the rope is wound in to.
       */
      ropeLengthMeters?: number;
      /**
       * Format: double
       * @description What top speed is multiplied by while towing.
       */
      speedFactor?: number;
    };
    TransformView: {
      position: [number, number, number];
      /** @description A quaternion, as x, y, z, w. With no rotation, a model faces +Z. */
      rotation: [number, number, number, number];
      scale: [number, number, number];
    };
    /** @description A unit's own view of itself, with what even it is not told. */
    UnitView: components["schemas"]["SelfView"] & {
      /** Format: double */
      aimHeat: number;
      /** Format: double */
      bodyRadiusMeters: number;
      downReason?: components["schemas"]["DownReason"];
      energyLedger: components["schemas"]["EnergyLedger"];
      /** Format: double */
      motorHeat: number;
      ownStats?: components["schemas"]["AgentStatsPatch"];
      /**
       * Format: double
       * @description The centre of the arc of vision: the torso's heading, unless a scan names its own.
       */
      visionHeadingDegrees: number;
    };
    /** @description A stored match that this server cannot resume, or cannot make a replay of. */
    UnreadableMatch: {
      arenaId: string;
      cause: string;
      /** @description Whether its arena waits for it. Otherwise only its replay does. */
      isOpen: boolean;
      sessionId: string;
    };
    /**
     * @description How a match went for one of two sides.
     * @enum {string}
     */
    Verdict: "win" | "draw" | "loss";
    /** @description Another unit in sight, and where it is from the observer. */
    VisiblePlayer: {
      /**
       * Format: double
       * @description The direction from the observer to it. It is absolute, like every heading.
       */
      bearingDegrees: number;
      /**
       * Format: double
       * @description The distance between the two centres, ignoring height.
       */
      distanceMeters: number;
      /** @description The unit. */
      player: components["schemas"]["Player"];
    };
    /** Format: int32 */
    WordLength: number;
    WorldReply: {
      world: components["schemas"]["WorldView"];
    };
    WorldView: {
      agentStats?: components["schemas"]["AgentStats"];
      corpses: components["schemas"]["Corpse"][];
      drones: components["schemas"]["Drone"][];
      /**
       * @description On the spectator's stream: what has happened since its last message. Each has a `type` and a
       *     `tick`, as the events of a replay do.
       */
      events?: components["schemas"]["TimedEvent"][];
      map?: components["schemas"]["MapView"];
      modeParams: components["schemas"]["ModeParams"];
      objects: components["schemas"]["ArenaObject"][];
      /** @description In a mode where tiles are held: each owner's, as `[x, y]`. */
      ownedTiles?: {
        [key: string]: number[][];
      };
      projectiles: components["schemas"]["ProjectileView"][];
      /** @description The unit last picked with `PUT /api/arenas/{arenaId}/spectate`. */
      spectatedPlayerId?: string;
      state: components["schemas"]["State"];
      /** @description Every unit, down ones too. */
      units: components["schemas"]["UnitView"][];
      zones: components["schemas"]["Zone"][];
    };
    /** @description A circle on the map that a mode or a scenario gives a meaning to. */
    Zone: {
      /** @description In a mode where zones are held, whether more than one side is in it. */
      contested?: boolean;
      /** @description Who holds the zone, in a mode where zones are held. */
      holder?: string;
      /** @description Its name in this arena. */
      id: string;
      /** @description What it is for. */
      kind: components["schemas"]["ZoneKind"];
      /**
       * Format: int32
       * @description A checkpoint's place in the course. Lower comes first.
       */
      order?: number;
      /** @description Where its centre is. */
      position: components["schemas"]["Position"];
      /**
       * Format: double
       * @description A body is in the zone when its centre is within this distance.
       */
      radiusMeters: number;
      /** @description The team that owns a depot, a base or a stand, or defends a goal. */
      team?: string;
    };
    ZoneEntry: components["schemas"]["Site"] & {
      /** @description Default: `zone-1`, `zone-2` and so on. */
      id?: string;
      kind?: components["schemas"]["ZoneKind"];
      /**
       * Format: int32
       * @description A checkpoint's place in the course. Default: its place among the file's checkpoints.
       */
      order?: number;
      /**
       * Format: double
       * @description Default: 1.5.
       */
      radiusMeters?: number;
      team?: string;
    };
    /** @enum {string} */
    ZoneKind: "marker" | "control" | "depot" | "checkpoint" | "goal" | "base" | "stand";
  };
  responses: never;
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
