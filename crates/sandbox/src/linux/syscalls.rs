//! The system calls that a sandboxed program may make.
//!
//! Landlock guards what is in files. This keeps a program from the network, from other processes,
//! from files' modes and times, and from memory that the supervisor cannot count. A call that is not
//! listed gets ENOSYS, on which libraries fall back to an older one.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files
    SYS_read, SYS_write, SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_readv, SYS_writev,
    SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2, SYS_pwritev2, SYS_fstat,
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_fcntl, SYS_dup, SYS_dup3, SYS_umask, SYS_copy_file_range, SYS_ioctl,
    // Pipes, and waiting
    SYS_pipe2, SYS_socketpair, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_setsockopt, SYS_eventfd2, SYS_ppoll,
    SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_futex,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_restart_syscall,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy,
    // Processes and threads
    SYS_clone, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_prctl,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_setresuid, SYS_setresgid, SYS_capget, SYS_getrusage,
    SYS_prlimit64, SYS_getpriority, SYS_getcpu, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    // Signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_kill, SYS_tkill, SYS_tgkill,
    // Clocks, and the machine
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_getrandom, SYS_uname,
    SYS_sysinfo,
];

#[rustfmt::skip]
#[cfg(target_arch = "x86_64")]
const ALLOWED_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
    SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe,
    SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_fork, SYS_vfork,
    SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_alarm, SYS_pause, SYS_time,
];
/// `renameat`, `getrlimit` and `setrlimit`, which `libc` does not name on every target.
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[38, 163, 164];

/// These only ask about a stream, or set how it blocks.
const ALLOWED_IOCTLS: [Ioctl; 6] = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];

/// These get EPERM, which says more to an author than ENOSYS does.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_fchmodat, SYS_fchownat, SYS_truncate, SYS_ptrace, SYS_setpriority,
    SYS_sched_setaffinity,
];

/// These seem to work and do nothing. So every process stays in the group that is killed, and `touch`
/// and `cp -p` work on temporary files.
const IGNORED: &[c_long] = &[SYS_setsid, SYS_setpgid, SYS_fchmod, SYS_fchown, SYS_utimensat];

const F_SETOWN_EX: c_int = 15;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// `has_scopes` says whether Landlock keeps signals inside the sandbox, as it does from Linux 6.12.
pub fn restrict(has_scopes: bool) -> Result<(), Error> {
    let always = |calls: &[c_long]| Rules::from_iter(calls.iter().map(|&call| (call, Vec::new())));
    let mut refused = always(REFUSED);
    refused.extend(refused_uses()?);
    if !has_scopes {
        refused.extend(always(&[SYS_tkill, SYS_tgkill]));
        refused.insert(SYS_kill, vec![when(&[(0, SeccompCmpOp::Ne, 0)])?]);
    }
    // Of two errors, the later filter's holds. The list of what is allowed comes last, since it leaves out
    // the call that installs a filter.
    refuse(always(IGNORED), 0)?;
    refuse(refused, EPERM)?;
    allow_only(&[ALLOWED, ALLOWED_HERE, REFUSED, IGNORED].concat())
}

/// The uses of allowed calls that are refused.
fn refused_uses() -> Result<Rules, Error> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let has = |argument, flags: c_int| (argument, MaskedEq(flags as u64), flags);
    let one_of = |argument, values: &[c_int]| {
        values.iter().map(|&value| when(&[(argument, Eq, value)])).collect::<Result<Vec<_>, _>>()
    };
    // Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    let empties = |argument| when(&[(argument, MaskedEq((O_ACCMODE | O_TRUNC) as u64), O_TRUNC)]);
    let is_datagram = |kind| when(&[(1, MaskedEq(0xf), kind)]);
    Ok(Rules::from([
        (SYS_openat, vec![empties(2)?]),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, vec![empties(1)?]),
        // One of a pair of datagram sockets can still send to any address.
        (
            SYS_socketpair,
            vec![when(&[(0, Ne, AF_UNIX)])?, is_datagram(SOCK_DGRAM)?, is_datagram(SOCK_RAW)?],
        ),
        // With a path, and not on an open file.
        (SYS_utimensat, vec![when(&[(1, Ne, 0)])?]),
        (SYS_ioctl, vec![when(&ALLOWED_IOCTLS.map(|request| (1, Ne, request as c_int)))?]),
        (SYS_clone, vec![when(&[has(0, CLONE_NEWUSER)])?]),
        (SYS_prlimit64, vec![when(&[(0, Ne, 0)])?]),
        // Shared memory need not show in any process's resident size.
        (SYS_mmap, vec![when(&[has(3, MAP_SHARED | MAP_ANONYMOUS)])?]),
        // These would send signals, or hold up another program that opens the same file.
        (SYS_fcntl, one_of(1, &[F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY])?),
        // The first would hide its open files from the supervisor.
        (SYS_prctl, one_of(0, &[PR_SET_DUMPABLE, PR_SET_PDEATHSIG])?),
    ]))
}

/// A rule that holds when each of these arguments compares so with its value.
fn when(conditions: &[(u8, SeccompCmpOp, c_int)]) -> Result<SeccompRule, Error> {
    let condition = |(argument, test, value): &(u8, SeccompCmpOp, c_int)| {
        SeccompCondition::new(
            *argument,
            SeccompCmpArgLen::Dword,
            test.clone(),
            (*value as u32).into(),
        )
    };
    Ok(SeccompRule::new(conditions.iter().map(condition).collect::<Result<_, _>>()?)?)
}

/// Such a filter also kills a program that makes the calls of another kind of processor.
fn refuse(rules: Rules, errno: c_int) -> Result<(), Error> {
    let (refusal, processor) =
        (SeccompAction::Errno(errno as u32), std::env::consts::ARCH.try_into()?);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, processor)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// `SeccompFilter` would make five instructions of each call, and loading those takes milliseconds.
fn allow_only(calls: &[c_long]) -> Result<(), Error> {
    const {
        assert!(
            ALLOWED.len() + ALLOWED_HERE.len() + REFUSED.len() + IGNORED.len() < 256,
            "a jump is one byte"
        )
    };
    let step = |code: u32, k: u32, jt: usize| seccompiler::sock_filter {
        code: code as u16,
        jt: jt as u8,
        jf: 0,
        k,
    };
    // It loads the call's number, and jumps to its last instruction if that is in the list.
    let mut program = vec![step(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    let test = |(index, &call): (usize, &c_long)| {
        step(BPF_JMP | BPF_JEQ | BPF_K, call as u32, calls.len() - index)
    };
    program.extend(calls.iter().enumerate().map(test));
    let verdicts = [SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow];
    program.extend(verdicts.map(|verdict| step(BPF_RET | BPF_K, verdict.into(), 0)));
    seccompiler::apply_filter(&program)
}

#[cfg(test)]
mod tests {
    use rustix::{
        fs::MemfdFlags,
        io::Errno,
        net::{AddressFamily, SocketType},
        process::{getpid, test_kill_current_process_group, test_kill_process},
    };

    #[test]
    fn a_listed_call_works_a_refused_one_is_not_permitted_and_any_other_does_not_exist() {
        let trial = || {
            super::restrict(true).unwrap();
            let (reader, _writer) = std::io::pipe().unwrap();
            [
                rustix::io::ioctl_fionread(&reader).err(),
                rustix::fs::ioctl_getflags(&reader).err(),
                rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None).err(),
                rustix::fs::memfd_create("hoard", MemfdFlags::empty()).err(),
            ]
        };
        let expected = [None, Some(Errno::PERM), Some(Errno::PERM), Some(Errno::NOSYS)];
        assert_eq!(std::thread::spawn(trial).join().unwrap(), expected);
    }

    #[test]
    fn where_landlock_cannot_confine_signals_only_its_own_group_can_be_signalled() {
        let signal = |has_scopes| {
            let trial = move || {
                super::restrict(has_scopes).unwrap();
                (test_kill_process(getpid()), test_kill_current_process_group())
            };
            std::thread::spawn(trial).join().unwrap()
        };
        assert_eq!(signal(false), (Err(Errno::PERM), Ok(())));
        assert_eq!(signal(true), (Ok(()), Ok(())));
    }
}
