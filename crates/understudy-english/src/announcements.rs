//! What the kiosk says about its own condition and for a guest's safety. No performance decides when, so that none
//! can leave it out.

use std::collections::BTreeMap;

macro_rules! announcements {
    ($($key:ident $usual:literal)*) => {
        /// A word in braces stands for what the line is about.
        #[derive(Clone, Debug)]
        pub struct Announcements {
            $(pub $key: String,)*
        }

        impl Announcements {
            pub const KEYS: &[&str] = &[$(stringify!($key)),*];

            /// The usual lines, but for those that a scenario words itself.
            pub fn with(own: &BTreeMap<String, String>) -> Self {
                Self { $($key: own.get(stringify!($key)).map_or($usual, String::as_str).to_owned(),)* }
            }
        }
    };
}

announcements! {
    help_coming "A member of staff is on their way."
    staff_unreachable "I cannot reach staff, please find someone."
    staff_reached "I have now reached staff."
    still_there "Are you still there? Speak, or touch the screen, to go on."
    new_visit "Starting afresh. The last order, name and allergies are cleared."
    too_long "That was too long, so I did not read the end. Please check what I have."
    order_waiting "Your order is saved, and is waiting to go through. I will keep trying."
    order_number "Your number is {number}."
    order_arrived "Your order has now reached the kitchen."
    order_refused "Sorry, I cannot save your order, so it has not been placed. Please order with our staff."
    not_added "I have not added {items}."
    not_served_now "Sorry, we only serve {item} {hours}."
    too_many_picks "I can put at most {most} on {item}, so I have left the rest off."
    meal_offer "That could be {meal}, for {price}. If you want that, say: make it a meal."
    new_total "That makes the total {total}."
    taken_off "Our staff have taken {items} off your bill."
    put_on "Our staff have put {items} on your order."
    made_free "There is no charge for {items}."
    left_to_pay "That leaves {amount} to pay."
    refund_owed "We owe you {amount}. Our staff will give it back."
    pay_first "Your order will be made once it is paid for."
    pay_at_counter "Please pay {amount} at the counter."
    pay_at_terminal "Please pay {amount} at the card terminal."
    payment_taken "Thank you, that is paid."
    payment_failed "That payment did not go through. Please pay with our staff."
    payment_unknown "I cannot tell whether that payment went through. Please do not pay again; our staff will check."
    split_how "How many ways shall I split it, or is it by dish?"
    split_into "That is {shares}."
    split_by_staff "Our staff will split it by dish with you."
    split_nothing "There is nothing to pay yet. Ask me to split the bill once you have ordered."
    kept_for_later "I will keep {items} for later. Just ask when you are ready."
    called_for "I will bring {items} as soon as I can."
    did_you_mean "Did you mean: {first}?"
    or_second "Or, second: {second}?"
    diners_allergy "I have noted {whose} allergy to {allergy}."
    on_my_way "I am on my way. If I am in yours, say stop or tap Stop."
    back_soon "Excuse me, I will be back. Call if you need me."
    back_for_order "Excuse me for a moment. I will keep your order until I am back."
    back_again "Sorry to keep you waiting."
    at_your_service "What can I do for you?"
    yours_on_tray "For this table: {items}. Please leave the rest on the tray."
    carrying_on "Carrying on."
    not_followed "Sorry, I did not follow that."
    still_busy "I am still busy with the last request. Please ask again when that is done."
    call_waiting "I have had no answer yet. I will keep trying."
    call_failed "Sorry, that did not go through. Please ask our staff."
    call_unanswered "I have had no answer, so I cannot tell whether that went through. Please ask our staff."
    call_done "That is done, but I have no details. Please ask our staff."
    call_answered "The answer is: {answer}. Please ask our staff about it."
    allergy_noted "Your allergy to {allergy} is noted."
    allergy_unsaved "Sorry, I cannot save your allergy. Please tell our staff about it."
    allergy_uncheckable "I cannot check the menu for {allergy}. Please ask our staff before you eat."
    allergy_clash "Take care: the menu lists {clash}."
    allergy_unlisted "The menu gives no allergens for {unlisted}. Please ask our staff."
    allergy_holds_back "Because of your allergy, {items} will wait until staff have checked with you."
    allergy_check "Shall I take off your allergy to {allergy}? I would no longer warn you of it."
    allergy_withdrawn "I have taken off your allergy to {allergy}."
    allergy_kept "Your allergy to {allergy} stays noted."
}
