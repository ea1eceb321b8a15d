//! The functions of threads that need no model of their own.

use super::builtin::Builtin;
use super::meaning::Meaning;

/// Each of C11's functions that gives a status, with the function of POSIX that does its work.
const WITH_STATUS: [(&str, &str); 14] = [
    ("thrd_detach", "pthread_detach"),
    ("thrd_join", "thread.join_for_int"),
    ("mtx_init", "mutex.make_as_c11"),
    ("mtx_lock", "pthread_mutex_lock"),
    ("mtx_trylock", "pthread_mutex_trylock"),
    ("mtx_timedlock", "pthread_mutex_timedlock"),
    ("mtx_unlock", "pthread_mutex_unlock"),
    ("cnd_init", "pthread_cond_init"),
    ("cnd_signal", "pthread_cond_signal"),
    ("cnd_broadcast", "pthread_cond_broadcast"),
    ("cnd_wait", "pthread_cond_wait"),
    ("cnd_timedwait", "pthread_cond_timedwait"),
    ("tss_create", "pthread_key_create"),
    ("tss_set", "pthread_setspecific"),
];

/// The function whose model serves this one too.
pub(super) fn served_by(name: &str) -> Option<&'static str> {
    Some(match name {
        "thrd_current" => "pthread_self",
        "thrd_equal" => "pthread_equal",
        "mtx_destroy" => "pthread_mutex_destroy",
        "cnd_destroy" | "pthread_rwlock_destroy" => "pthread_cond_destroy",
        "call_once" => "pthread_once",
        "tss_get" => "pthread_getspecific",
        "tss_delete" => "pthread_key_delete",
        "pthread_mutexattr_gettype" => "pthread_attr_getdetachstate",
        "pthread_mutexattr_init" | "pthread_condattr_init" | "pthread_rwlockattr_init" => "pthread_attr_init",
        "pthread_mutexattr_destroy" | "pthread_condattr_destroy" | "pthread_rwlockattr_destroy" => {
            "pthread_attr_destroy"
        }
        _ => return None,
    })
}

/// These only give a hint to the scheduler, which may do anything anyway.
pub(super) fn hint(name: &str) -> Option<Meaning> {
    let hints = ["sched_yield", "pthread_yield", "thrd_yield", "thrd_sleep", "nanosleep", "pthread_attr_setscope"];
    hints.contains(&name).then_some(Meaning::Builtin(Builtin::Nothing))
}

pub(super) fn behind_status(name: &str) -> Option<&'static str> {
    WITH_STATUS.iter().find(|it| it.0 == name).map(|it| it.1)
}

/// The definition of such a function, given the types of its model's parameters.
pub(super) fn with_status(name: &str, model: &str, types: &[String]) -> String {
    let parameters =
        Vec::from_iter(types.iter().enumerate().map(|(index, ty)| format!("{ty} %given{index}"))).join(", ");
    format!(
        "define i32 @{name}({parameters}) {{
  %error = call i32 @{model}({parameters})
  %status = call i32 @thread.status(i32 %error)
  ret i32 %status\n}}"
    )
}
