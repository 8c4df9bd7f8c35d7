use rayshoal_math::lanes::{Baseline, Float, Frame, Mask, Queue, Simd, Table, UInt, Vector};
use rayshoal_math::{Random, Vec3, test_every_level};

test_every_level!(
    min_and_max_replace_nan_by_their_argument,
    permute_and_compress_match_loops,
    a_queue_keeps_lanes_in_order,
    a_table_gives_each_lane_its_row,
    frames_are_orthonormal_and_right_handed,
);

fn min_and_max_replace_nan_by_their_argument<S: Simd>() {
    let nan = Float::<S>::from(std::hint::black_box(0.0)) * f32::INFINITY;
    for bound in [f32::NEG_INFINITY, -1.0, 0.0, 2.0, f32::INFINITY] {
        assert!((nan.min(bound).eq(bound) & nan.max(bound).eq(bound)).all(), "{bound}");
    }
    assert!((nan.clamp(1.0, 2.0).eq(1.0) & nan.safe_sqrt().eq(0.0)).all());
}

fn permute_and_compress_match_loops<S: Simd>() {
    let mut random = Random::new(1);
    for bits in 0..1 << S::LANES {
        let [values, from] = [(); 2].map(|()| UInt::<S>::from_fn(|_| random.bits()));
        let mask = Mask::from_bits(bits);
        let kept: Vec<_> = (0..S::LANES).filter(|lane| bits >> lane & 1 == 1).collect();
        assert_eq!(mask.lanes().collect::<Vec<_>>(), kept);
        assert_eq!((mask.count(), mask.all()), (kept.len(), kept.len() == S::LANES));

        let (permuted, compressed) = (values.permute(from), values.compress(mask));
        assert!((0..S::LANES).all(|lane| permuted[lane] == values[from[lane] as usize % S::LANES]));
        assert!(kept.iter().enumerate().all(|(to, &from)| compressed[to] == values[from]));
    }
}

fn a_queue_keeps_lanes_in_order<S: Simd>() {
    let (mut random, mut queue) = (Random::new(2), Queue::<S, [UInt<S>; 2]>::default());
    for pushes in 0..60 {
        let mut expected = Vec::new();
        queue.clear();
        for _ in 0..pushes {
            let values = [(); 2].map(|()| UInt::from_fn(|_| random.bits()));
            let keep = [Mask::from_bits(random.bits()), true.into(), false.into()][random.below(3)];
            queue.push(keep, &values);
            expected.extend(keep.lanes().map(|lane| values.map(|word| word[lane])));
        }
        let found = queue.blocks().iter().enumerate().flat_map(|(block, values)| {
            queue.live(block).lanes().map(|lane| values.map(|word| word[lane]))
        });
        assert_eq!(found.collect::<Vec<_>>(), expected);
        assert_eq!(queue.len(), expected.len());
    }
}

fn a_table_gives_each_lane_its_row<S: Simd>() {
    // Those that fit a vector are read in another way.
    [1, 3, S::LANES, S::LANES + 1, 37].into_iter().for_each(check_table::<S>);
}

fn check_table<S: Simd>(length: usize) {
    let mut random = Random::new(3);
    let rows: Vec<_> = (0..length).map(|_| [(); 7].map(|()| random.bits())).collect();
    let table: Table<[UInt<Baseline>; 7]> = rows.iter().map(|row| row.map(UInt::from)).collect();
    for _ in 0..200 {
        let mut index = UInt::<S>::from_fn(|_| random.below(rows.len()) as u32);
        // An idle lane may ask for anything.
        index[0] = random.bits();
        let found = table.rows(index);
        assert!(rows.contains(&found.map(|word| word[0])));
        for lane in 1..S::LANES {
            assert_eq!(found.map(|word| word[lane]), rows[index[lane] as usize]);
            assert_eq!(table.row::<S>(index[lane]).map(|word| word[0]), rows[index[lane] as usize]);
        }
    }
}

fn frames_are_orthonormal_and_right_handed<S: Simd>() {
    let mut random = Random::new(4);
    let poles = [[0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [1.0, 0.0, -0.0], [1e-4, 0.0, -1.0]];
    for z in poles.map(Vec3::from).into_iter().chain((0..500).map(|_| random.direction())) {
        let z = Vector::<S>::from(z);
        let frame = Frame::around(z);
        let [x, y] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|axis| frame.to_world(axis.into()));
        let back = frame.to_local(x + y * 2.0 + z * 3.0) - Vector::new(1.0, 2.0, 3.0);
        assert!((x.cross(y) - z).length()[0] < 1e-6 && back.length()[0] < 3e-6, "{z:?}");
    }
}
