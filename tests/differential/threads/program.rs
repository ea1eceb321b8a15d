//! Small random programs of two or three threads, each as C and as steps for `enumerate`.

use fastrand::Rng;

pub const CELLS: usize = 3;

/// A thread has one register, `r`. All values are below 4.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Load(Cell),
    /// Of `r` and the number, or of the number alone.
    Store(Cell, bool, u8),
    AtomicLoad,
    AtomicStore(u8),
    Exchange(u8),
    /// From the first number to the second.
    Swap(u8, u8),
    Fence,
    Lock(usize),
    Unlock(usize),
    /// `r` is 0 if it gets the lock, and else 1.
    TryLock(usize),
    /// Lets go of lock 0, and waits on the condition variable.
    Doze,
    Wake,
    Signal,
    Broadcast,
    Input,
    /// Notes `r` in the outcome.
    Observe,
    /// By so many steps, unless `r` is the number.
    JumpUnless(u8, isize),
    Jump(isize),
    Start(usize),
    Join(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Cell {
    Fixed(usize),
    /// `r & 1`.
    Computed,
}

#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    text: String,
}

pub struct Program {
    /// The first is the main thread.
    pub threads: Vec<Code>,
    storage: &'static str,
}

/// Where the shared cells are.
const STORAGE: [&str; 3] =
    ["static int cells[3]; v = cells;", "int cells[3] = {0}; v = cells;", "v = calloc(3, sizeof *v);"];

impl Code {
    fn add(&mut self, steps: &[Step], text: &str) {
        self.steps.extend(steps);
        self.text += &format!("  {text}\n");
    }

    fn append(&mut self, other: Self) {
        self.steps.extend(other.steps);
        self.text += &other.text;
    }

    fn add_if(&mut self, value: u8, body: Self) {
        self.add(&[Step::JumpUnless(value, body.steps.len() as isize + 1)], &format!("if (r == {value}) {{"));
        self.append(body);
        self.add(&[], "}");
    }
}

struct Generator {
    random: Rng,
    /// How many kinds of statement this program draws on. The first are plain accesses.
    kinds: u32,
}

impl Generator {
    fn block(&mut self, length: usize, held: &[usize]) -> Code {
        let mut code = Code::default();
        (0..length).for_each(|_| self.statement(&mut code, held));
        code
    }

    fn statement(&mut self, code: &mut Code, held: &[usize]) {
        use Step::*;
        let (index, value, lock) =
            (self.random.usize(..CELLS).min(self.random.usize(..=CELLS)), self.random.u8(1..3), self.random.usize(..2));
        let (cell, place) = match self.random.u8(..8) {
            0 => (Cell::Computed, "v[r & 1]".into()),
            _ => (Cell::Fixed(index), format!("v[{index}]")),
        };
        let (inner, length) = ([held, &[lock]].concat(), self.random.usize(1..3));
        match self.random.u32(..self.kinds) {
            0..=2 => code.add(&[Load(cell), Observe], &format!("r = {place}; seen = seen * 4 + r;")),
            3..=5 => code.add(&[Store(cell, false, value)], &format!("{place} = {value};")),
            6 => code.add(
                &[Load(cell), Store(Cell::Fixed(index), true, 1)],
                &format!("r = {place}; v[{index}] = r + 1 & 3;"),
            ),
            7 => code.add_if(value - 1, self.block(1, held)),
            8 => code.add(&[Fence], "atomic_thread_fence(memory_order_seq_cst);"),
            9 => code.add(&[Input], "r = nondet_bool();"),
            10 => code.add(&[AtomicLoad, Observe], "r = flag; seen = seen * 4 + r;"),
            11 => code.add(&[AtomicStore(value)], &format!("flag = {value};")),
            12 => code.add(&[Exchange(value - 1)], &format!("r = atomic_exchange(&flag, {});", value - 1)),
            13 => code.add(&[Swap(0, value)], &format!("r = 0; atomic_compare_exchange_strong(&flag, &r, {value});")),
            14 => code.add(
                &[Load(Cell::Fixed(index)), JumpUnless(0, 2), Jump(-2)],
                &format!("while ((r = v[{index}]) == 0);"),
            ),
            15 => code.add(&[Exchange(1), JumpUnless(0, -1)], "while ((r = atomic_exchange(&flag, 1)));"),
            16..=19 if !held.contains(&lock) => {
                code.add(&[Lock(lock)], &format!("pthread_mutex_lock(&locks[{lock}]);"));
                code.append(self.block(length, &inner));
                code.add(&[Unlock(lock)], &format!("pthread_mutex_unlock(&locks[{lock}]);"));
            }
            20 if !held.contains(&lock) => {
                code.add(
                    &[TryLock(lock), Observe],
                    &format!("r = !!pthread_mutex_trylock(&locks[{lock}]); seen = seen * 4 + r;"),
                );
                let mut body = self.block(1, &inner);
                body.add(&[Unlock(lock)], &format!("pthread_mutex_unlock(&locks[{lock}]);"));
                code.add_if(0, body);
            }
            21..=22 if !held.contains(&0) => {
                let (word, again) = if self.random.bool() { ("while", -5) } else { ("if", 1) };
                let wait = format!("{word} ((r = v[{index}]) == 0) pthread_cond_wait(&changed, locks);");
                let steps =
                    [Lock(0), Load(Cell::Fixed(index)), JumpUnless(0, 5), Doze, Wake, Lock(0), Jump(again), Unlock(0)];
                code.add(&steps, &format!("pthread_mutex_lock(locks); {wait} pthread_mutex_unlock(locks);"));
            }
            23..=25 => {
                let (step, name) = if self.random.bool() { (Signal, "signal") } else { (Broadcast, "broadcast") };
                code.add(
                    &[Store(Cell::Fixed(index), false, value), step],
                    &format!("v[{index}] = {value}; pthread_cond_{name}(&changed);"),
                );
            }
            _ => code.add(&[Store(cell, true, value)], &format!("{place} = r + {value} & 3;")),
        }
    }
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (count, storage) = (random.usize(2..=3), STORAGE[random.usize(..STORAGE.len())]);
        let (kinds, is_grandchild) = ([7, 10, 16, 21, 26][random.usize(..5)], count == 3 && random.u8(..4) == 0);
        // Each thread writes its own cell and then reads the next, which is where store buffers show.
        let is_ring = random.u8(..3) == 0;
        let mut generator = Generator { random, kinds };
        let thread = |number: usize| {
            let children = (1..count).filter(|&child| number == usize::from(is_grandchild && child == 2));
            let (mut code, before) = (Code::default(), generator.random.usize(..2));
            for child in children.clone() {
                code.append(generator.block(before * (child - 1), &[]));
                code.add(
                    &[Step::Start(child)],
                    &format!("pthread_t t{child}; pthread_create(&t{child}, 0, f{child}, 0);"),
                );
            }
            let length = generator.random.usize(2..=6 - count);
            if is_ring {
                let next = (number + 1) % count;
                code.add(&[Step::Store(Cell::Fixed(number), false, 1)], &format!("v[{number}] = 1;"));
                code.append(generator.block(length - 2, &[]));
                code.add(
                    &[Step::Load(Cell::Fixed(next)), Step::Observe],
                    &format!("r = v[{next}]; seen = seen * 4 + r;"),
                );
            } else {
                code.append(generator.block(length, &[]));
            }
            children.for_each(|child| code.add(&[Step::Join(child)], &format!("pthread_join(t{child}, 0);")));
            code
        };
        Self { threads: (0..count).map(thread).collect(), storage }
    }

    /// Its function `run` gives the outcome.
    pub fn text(&self) -> String {
        let mut text = "#include <assert.h>\n#include <pthread.h>\n#include <stdatomic.h>\n#include <stdlib.h>
_Bool nondet_bool(void);\nint *v; atomic_int flag; unsigned char observed[3];
pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;\n"
            .to_owned();
        for (number, code) in self.threads.iter().enumerate().rev() {
            let body = format!("  int r = 0; unsigned char seen = 0;\n{}  observed[{number}] = seen;\n", code.text);
            text += &match number {
                0 => format!(
                    "unsigned run(void) {{\n  {}\n{body}  unsigned outcome = flag;
  for (int i = 0; i < 3; i++) outcome = (outcome * 4 + v[i]) * 256 + observed[i];\n  return outcome;\n}}\n",
                    self.storage
                ),
                _ => format!("void *f{number}(void *unused) {{\n{body}  return 0;\n}}\n"),
            };
        }
        text
    }
}
