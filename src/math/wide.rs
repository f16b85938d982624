//! Runs hot loops in the widest vector registers that the processor has.

use glam::DVec4;

/// Whether the processor has AVX2 and fused multiplication.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn is_wide() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

/// Gives the result of `work`, which must be marked `#[inline(always)]`, as must what it calls.
#[inline(always)]
pub(crate) fn widely<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_wide() {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has both features.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Four numbers in one register. Left to itself, the compiler spreads those of a [`DVec4`] over several.
pub(crate) trait Lanes: Copy {
    fn load(values: &DVec4) -> Self;
    fn splat(value: f64) -> Self;
    fn values(self) -> DVec4;
    fn times(self, other: Self) -> Self;
    /// `self - a * b`.
    fn less_product(self, a: Self, b: Self) -> Self;
}

/// Work that is written once for any [`Lanes`]. Its method must be marked `#[inline(always)]`.
pub(crate) trait LaneWork: Sized {
    fn run_with<L: Lanes>(self);

    #[inline(always)]
    fn run(self) {
        #[cfg(target_arch = "x86_64")]
        if is_wide() {
            return widely(
                #[inline(always)]
                || self.run_with::<avx::Register>(),
            );
        }
        self.run_with::<DVec4>();
    }
}

impl Lanes for DVec4 {
    #[inline(always)]
    fn load(values: &DVec4) -> Self {
        *values
    }

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn values(self) -> DVec4 {
        self
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn less_product(self, a: Self, b: Self) -> Self {
        self - a * b
    }
}

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::{__m256d, _mm256_fnmadd_pd, _mm256_mul_pd, _mm256_set1_pd};
    use std::mem::transmute;

    use glam::DVec4;

    /// Only [`LaneWork::run`](super::LaneWork::run) names this, once it has found the processor's features.
    #[derive(Clone, Copy)]
    pub(super) struct Register(__m256d);

    // SAFETY, for each method: those features are there, and both types are four plain `f64`.
    impl super::Lanes for Register {
        #[inline(always)]
        fn load(values: &DVec4) -> Self {
            Self(unsafe { transmute::<DVec4, __m256d>(*values) })
        }

        #[inline(always)]
        fn splat(value: f64) -> Self {
            Self(unsafe { _mm256_set1_pd(value) })
        }

        #[inline(always)]
        fn values(self) -> DVec4 {
            unsafe { transmute::<__m256d, DVec4>(self.0) }
        }

        #[inline(always)]
        fn times(self, other: Self) -> Self {
            Self(unsafe { _mm256_mul_pd(self.0, other.0) })
        }

        #[inline(always)]
        fn less_product(self, a: Self, b: Self) -> Self {
            Self(unsafe { _mm256_fnmadd_pd(a.0, b.0, self.0) })
        }
    }
}
