// Collections, formatting, sorting, trait objects and wide arithmetic, with `alloc` on the C library's heap.
#![no_std]
extern crate alloc;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BinaryHeap, VecDeque};
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::alloc::{GlobalAlloc, Layout};
use core::cell::RefCell;
use core::cmp::Reverse;

unsafe extern "C" {
    fn memalign(alignment: usize, size: usize) -> *mut u8;
    fn free(block: *mut u8);
    fn write(descriptor: i32, bytes: *const u8, count: usize) -> isize;
    fn exit(status: i32) -> !;
}

struct Heap;

unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { memalign(layout.align(), layout.size()) }
    }
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block) }
    }
}

#[global_allocator]
static HEAP: Heap = Heap;

fn say(line: String) {
    let line = line + "\n";
    unsafe { write(1, line.as_ptr(), line.len()) };
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    say(format!("panic: {}", info.message()));
    unsafe { exit(0) }
}

struct Random(u64);

impl Iterator for Random {
    type Item = u64;
    fn next(&mut self) -> Option<u64> {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        Some(self.0.rotate_right((self.0 >> 59) as u32))
    }
}

#[derive(Debug, Clone)]
enum Expression {
    Number(f64),
    Sum(Vec<Expression>),
    Ratio(Box<Expression>, Box<Expression>),
}

fn grow(random: &mut Random, depth: u32) -> Expression {
    let roll = random.next().unwrap();
    match if depth == 0 { 0 } else { 1 + roll % 2 } {
        0 => Expression::Number((roll % 1000) as f64 / 7.0 + 0.5),
        1 => Expression::Sum((0..=roll % 3).map(|_| grow(random, depth - 1)).collect()),
        _ => Expression::Ratio(Box::new(grow(random, depth - 1)), Box::new(grow(random, depth - 1))),
    }
}

fn value(expression: &Expression) -> f64 {
    match expression {
        Expression::Number(number) => *number,
        Expression::Sum(terms) => terms.iter().map(value).sum(),
        Expression::Ratio(above, below) => value(above) / value(below),
    }
}

#[unsafe(no_mangle)]
extern "C" fn main(count: i32) -> i32 {
    let mut random = Random(count as u64);
    let mut numbers: Vec<u64> = random.by_ref().take(3000).collect();
    let mut words: Vec<String> = numbers.iter().map(|one| format!("{:x}é", one % 700)).collect();
    numbers.sort_unstable();
    words.sort_by_key(|word| Reverse(word.to_uppercase()));
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for word in &words {
        *counts.entry(word).or_default() += 1;
    }
    counts.retain(|_, count| *count % 3 != 0);
    say(format!("{:?}", counts.iter().step_by(40).collect::<Vec<_>>()));

    let wide = numbers.iter().fold(1u128, |sum, &one| sum.wrapping_mul(one as u128 | 1) ^ (sum >> 67));
    say(format!("{wide} {:>40} {:?}", wide as i128 / -977, wide.to_string().parse::<u128>()));

    let mut heap: BinaryHeap<(i16, u8)> = numbers.iter().map(|&one| (one as i16, (one >> 20) as u8)).collect();
    let mut queue = VecDeque::new();
    while let Some((rank, tag)) = heap.pop() {
        if tag % 2 == 0 { queue.push_front(rank) } else { queue.push_back(rank.saturating_mul(3)) }
    }
    queue.rotate_left(1234);
    say(format!("{}", queue.iter().map(|&one| one as i32).fold(0i32, |sum, one| sum.rotate_left(3) ^ one)));

    let total = Rc::new(RefCell::new(0.0f32));
    let scale = Arc::new(vec![0.25f32, -1.5, 1e9]);
    let steps: Vec<Box<dyn Fn(f64) -> i64>> = (0..3)
        .map(|index| {
            let (total, scale) = (total.clone(), scale.clone());
            Box::new(move |input: f64| {
                *total.borrow_mut() += input as f32 * scale[index];
                (*total.borrow() * 1e3) as i64
            }) as Box<dyn Fn(f64) -> i64>
        })
        .collect();
    for step in steps.iter().cycle().take(9) {
        let tree = grow(&mut random, 3);
        let result = value(&tree);
        say(format!("{result:e} {result:.4} {} {:?} {tree:?}", step(result), result.to_string().parse::<f32>()));
    }
    numbers[numbers.len() + count as usize] as i32
}
