//! Asking for memory before it is needed.

const LINE_BYTES: usize = 64;

/// Starts to fetch `items` into the cache, without waiting for them. Many waits then overlap, where scattered reads
/// would each wait in turn. It does nothing on other processors than x86-64.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T]) {
    for offset in (0..size_of_val(items)).step_by(LINE_BYTES) {
        let address = items.as_ptr().cast::<u8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "the standard library has no stable safe way to prefetch")]
        // SAFETY: a prefetch is only a hint and cannot fault, and every x86-64 processor has the instruction.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
        }
        let _ = address;
    }
}
