//! The functions whose meaning LLVM takes from their names, as `llvm-tli-checker --dump-tli` lists them.

/// Without the suffixes for other types, without those that [`super::Function::named`] has, and without the many
/// that start with `_` or `?`.
const NAMES: &str = "access atexit bcopy bzero cabs chmod chown clearerr closedir ctermid execl execle execlp execv \
    execvP execve execvp execvpe fclose fdopen feof ferror ffs fgetpos fileno fiprintf flockfile fls fmaximum_num \
    fminimum_num fopen fork fread fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile getenv \
    getitimer getlogin_r getpwnam gets gettimeofday htonl htons ilogb iprintf isascii lchown logb lstat memalign \
    memccpy mempcpy memrchr memset_pattern16 memset_pattern4 memset_pattern8 mkdir mktime nan nextafter nexttoward \
    ntohl ntohs open opendir pclose perror popen posix_memalign pread pvalloc pwrite read readlink reallocarray \
    realloc realpath remove remquo rename rewind rmdir scalbln setitimer sincos siprintf stat statvfs stpncpy \
    strlcat strlcpy strncasecmp strtok_r strxfrm system times tmpfile toascii uname ungetc unlink unsetenv utime \
    utimes valloc vec_calloc vec_free vec_malloc vec_realloc vfscanf vscanf vsscanf wcslen write";

/// No stand-in will do for such a function, as a pass may have used what it means.
pub fn is_known_to_llvm(name: &str) -> bool {
    let is_listed = |name: &str| {
        NAMES.split(' ').any(|known| known == name) || super::Function::named(name.as_bytes()).is_some()
    };
    let is_mangled_user_code =
        name.starts_with("_Z") && !["_Zn", "_Zd", "_ZSt"].iter().any(|prefix| name.starts_with(prefix));
    name.starts_with(['_', '?']) && !is_mangled_user_code
        || ["", "f", "l", "ll", "64", "_unlocked"]
            .iter()
            .filter_map(|suffix| name.strip_suffix(suffix))
            .any(is_listed)
}
